#include "table/counting_kernels.hpp"

#include <algorithm>
#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "table/counting_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace primejump::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Indices are built a column at a time, which vectorises, in blocks that stay in the L1 cache.
// Neighbouring rows often share a cell, and go to different copies so as not to wait on each other.
template <class Index, std::size_t Copies>
void tally_blocks(std::span<const CodedColumn> columns, std::span<const double> counts,
                  std::span<double> cells) {
  constexpr std::size_t block_size = 2048;
  std::array<Index, block_size> indices;
  for (std::size_t start = 0; start < counts.size(); start += block_size) {
    const std::size_t size = std::min(block_size, counts.size() - start);
    for (std::size_t row = 0; row < size; ++row) {
      indices[row] = row % Copies;
    }
    Index stride = Copies;
    for (const CodedColumn& column : columns) {
      const auto* levels = &column.levels[start];
      for (std::size_t row = 0; row < size; ++row) {
        indices[row] += static_cast<Index>(stride * levels[row]);
      }
      stride *= static_cast<Index>(column.level_count);
    }
    for (std::size_t row = 0; row < size; ++row) {
      cells[indices[row]] += counts[start + row];
    }
  }
}

void tally(std::span<const CodedColumn> columns, std::span<const double> counts,
           std::span<double> cells) {
  constexpr std::size_t copies = 4;
  constexpr std::size_t most_copied_cells = 2048;
  if (cells.size() > std::min(most_copied_cells, counts.size() / (2 * copies))) {
    tally_blocks<std::uint32_t, 1>(columns, counts, cells);
    return;
  }
  std::vector<double> copied(copies * cells.size());
  tally_blocks<std::uint16_t, copies>(columns, counts, copied);
  for (std::size_t index = 0; index < copied.size(); ++index) {
    cells[index / copies] += copied[index];
  }
}

std::uint64_t weigh(const std::uint64_t* first, const std::uint64_t* second,
                    std::span<const std::uint64_t> shifts, std::uint64_t* shared) {
  const hn::CappedTag<std::uint64_t, words_per_block> tag;
  auto sums = hn::Zero(tag);
  for (std::size_t word = 0; word < shifts.size(); word += hn::Lanes(tag)) {
    const auto both = hn::And(hn::LoadU(tag, first + word), hn::LoadU(tag, second + word));
    sums = hn::Add(sums, hn::Shl(hn::PopulationCount(both), hn::LoadU(tag, &shifts[word])));
    if (shared != nullptr) {
      hn::StoreU(both, tag, shared + word);
    }
  }
  return hn::GetLane(hn::SumOfLanes(tag, sums));
}

bool counts_vectors() { return HWY_TARGET <= HWY_AVX3_DL; }

}  // namespace
}  // namespace primejump::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace primejump {

HWY_EXPORT(tally);
HWY_EXPORT(weigh);
HWY_EXPORT(counts_vectors);

void tally_rows(std::span<const CodedColumn> columns, std::span<const double> counts,
                std::span<double> cells) {
  HWY_DYNAMIC_DISPATCH(tally)(columns, counts, cells);
}

std::uint64_t weigh_shared_bits(const std::uint64_t* first, const std::uint64_t* second,
                                std::span<const std::uint64_t> shifts, std::uint64_t* shared) {
  return HWY_DYNAMIC_DISPATCH(weigh)(first, second, shifts, shared);
}

bool has_vector_popcount() { return HWY_DYNAMIC_DISPATCH(counts_vectors)(); }

}  // namespace primejump
#endif
