#pragma once

#include "target/manifest.hpp"
#include "target/target.hpp"

namespace meshkiln {

/// A manifest for a run that writes none. It is handed over only at the end, so a failed run reports nothing.
class Report : public Target {
 public:
  Report(std::string_view header, WriteText write)
      : write_(std::move(write)), writer_([this](std::string_view text) { text_ += text; }, header) {}

  void add(const ManifestEntry& entry) override { writer_.add(entry); }

  void finish(const Tally& total) override {
    writer_.finish(total);
    write_(text_);
  }

 private:
  WriteText write_;
  std::string text_;
  ManifestWriter writer_;
};

}  // namespace meshkiln
