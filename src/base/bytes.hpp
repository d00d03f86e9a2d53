#pragma once

#include <bit>
#include <iterator>
#include <string_view>

namespace meshkiln {

static_assert(std::endian::native == std::endian::little, "numbers go to files as they lie in memory");

/// The memory of a contiguous range, to be written or hashed.
template <typename Range>
std::string_view bytesOf(const Range& range) {
  return {reinterpret_cast<const char*>(std::data(range)), std::size(range) * sizeof(*std::data(range))};
}

}  // namespace meshkiln
