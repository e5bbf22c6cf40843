#pragma once

#include <cstdint>
#include <span>
#include <stop_token>

#include <primejump/samplers/walker.hpp>
#include <primejump/search/result.hpp>

namespace primejump {

/// Sets the prior probability of each term in the target's space: in closed form where there is
/// one, by enumeration where the space is small, and otherwise by running chains on the prior.
/// A term for which that fails gets a note instead.
void set_prior_inclusion(std::span<Inclusion* const> terms, const Target& target,
                         std::uint64_t seed, const std::stop_token& stop);

}  // namespace primejump
