#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <primejump/io/config.hpp>

namespace primejump {

/// The words for an enumeration in configs and outputs, in the order of its values.
template <class Enumeration>
inline constexpr auto names_of = nullptr;

template <>
inline constexpr auto names_of<Space> = std::array{"decomposable", "graphical", "hierarchical"};
template <>
inline constexpr auto names_of<Sampler> = std::array{"auto", "collapsed", "joint", "enumerate"};
template <>
inline constexpr auto names_of<Missing> = std::array{"integrate", "drop"};
template <>
inline constexpr auto names_of<Grade> = std::array{"exact", "verified", "fast", "pseudo"};
template <>
inline constexpr auto names_of<ScoreKind> = std::array{"conjugate", "pseudo"};
template <>
inline constexpr auto names_of<Mixing> =
    std::array{"varies", "fixed", "constant", "chains_disagree", "enumerated"};
template <>
inline constexpr auto names_of<StopReason> =
    std::array{"tolerance", "enumerated", "steps", "seconds", "verification_budget", "interrupted"};

template <class Enumeration>
[[nodiscard]] constexpr std::string_view name_of(Enumeration value) {
  return names_of<Enumeration>.at(static_cast<std::size_t>(value));
}

}  // namespace primejump
