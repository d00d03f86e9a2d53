#pragma once

#ifdef MESHKILN_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace meshkiln {

/// The thread sanitizer cannot see inside oneTBB, so it is told the order that the pipeline promises: what
/// happens while this object lives comes before what happens under the next one on the same token. In other
/// builds it does nothing.
class HappensBefore {
 public:
#ifdef MESHKILN_TSAN
  explicit HappensBefore(char& token) : token_(&token) {
    __tsan_acquire(token_);
  }
  ~HappensBefore() {
    __tsan_release(token_);
  }

 private:
  void* token_;
#else
  explicit HappensBefore(char& /*token*/) {}
#endif
};

}  // namespace meshkiln
