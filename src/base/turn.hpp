#pragma once

#ifdef MESHKILN_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace meshkiln {

/// The thread sanitizer cannot see inside oneTBB, so it is told the order that the pipeline promises: what
/// happens while a Turn lives comes after the earlier Turns on that token. In other builds it does nothing.
class Turn {
 public:
#ifdef MESHKILN_TSAN
  explicit Turn(char& token) : token_(&token) {
    __tsan_acquire(token_);
  }
  ~Turn() {
    __tsan_release(token_);
  }

 private:
  void* token_;
#else
  explicit Turn(char& /*token*/) {}
#endif
};

}  // namespace meshkiln
