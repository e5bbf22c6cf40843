#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "table/cell_numbers.hpp"

// Loops over the rows of a table, compiled for several instruction sets and chosen at run time.

namespace primejump {

/// Adds each row's count to its cell of the columns' margin, the first column changing fastest.
void tally_rows(std::span<const CodedColumn> columns, std::span<const double> counts,
                std::span<double> cells);

/// Bit sets come in blocks of this many words.
inline constexpr std::size_t words_per_block = 8;

/// The sum over the bits that two sets share of 2^shift, where each word has its own shift. Unless
/// `shared` is null, it gets those bits.
[[nodiscard]] std::uint64_t weigh_shared_bits(const std::uint64_t* first,
                                              const std::uint64_t* second,
                                              std::span<const std::uint64_t> shifts,
                                              std::uint64_t* shared);

/// Whether the processor counts the bits of a whole vector in one instruction.
[[nodiscard]] bool has_vector_popcount();

}  // namespace primejump
