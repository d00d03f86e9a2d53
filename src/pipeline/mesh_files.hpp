#pragma once

#include "pipeline/ledger.hpp"

namespace meshkiln {

/// Every chunk goes into one file or stream, which appears at the end.
void writeOneFile(const Job& job, Ledger& ledger);

/// Each chunk's files appear as it is done, or, while a heightmap may still prove damaged, at the end.
void writeFolder(const Job& job, Ledger& ledger);

}  // namespace meshkiln
