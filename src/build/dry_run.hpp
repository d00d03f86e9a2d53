#pragma once

#include "build/ledger.hpp"

namespace meshkiln {

/// Fills the ledger's summary without writing: builds a few chunks, counts their bytes and scales up.
/// What is known exactly is not estimated.
void forecastMeshes(Job& job, Ledger& ledger);

}  // namespace meshkiln
