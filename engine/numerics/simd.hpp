#pragma once

#include <cstddef>
#include <vector>

#include <boost/align/aligned_allocator.hpp>

namespace primejump {

/// Starts on a cache line, so that no vector load straddles two.
template <class Number>
using AlignedVector = std::vector<Number, boost::alignment::aligned_allocator<Number, 64>>;

/// A batch holds this many problems side by side: each entry of one problem becomes a row.
inline constexpr std::size_t batch_width = 8;

}  // namespace primejump
