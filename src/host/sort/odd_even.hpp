#pragma once

#include <cstdint>
#include <functional>

#include "sort/keys.hpp"

/// The swap sort of Vidler, Rayson, Anthony, Scott and Mariani (2014): neighbours are compared and
/// swapped, the even pairs and the odd pairs in turn, until nothing moves. It is quadratic.
namespace wordwarp::sort {

/// Past this many rows, the user is told how long it will take.
inline constexpr std::uint64_t kOddEvenPatience = 20'000;

/// The loop of both back ends. `run(rounds)` does that many rounds of an even and an odd phase,
/// and says whether the last one swapped anything.
void drive_odd_even(std::uint64_t rows, const Context& context,
                    const std::function<bool(unsigned)>& run);

Order odd_even_sort(const KeySource& keys, const Context& context);

}  // namespace wordwarp::sort
