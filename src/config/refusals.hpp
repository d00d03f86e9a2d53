#pragma once

#include <string>

#include "base/error.hpp"

namespace meshkiln {

/// Gathers the InputErrors of independent steps, so that one run names every bad key.
class Refusals {
 public:
  template <typename Step>
  void attempt(Step step) {
    try {
      step();
    } catch (const InputError& error) {
      if (!text_.empty()) text_ += text_.ends_with('?') ? " Also " : ". Also ";
      text_ += error.what();
      // A file with this many faults is no preset, and the rest would tell nothing.
      if (text_.size() > kLongest) throwIfAny();
    }
  }

  void throwIfAny() const {
    if (!text_.empty()) throw InputError("{}", text_);
  }

 private:
  static constexpr std::size_t kLongest = 8000;

  std::string text_;
};

}  // namespace meshkiln
