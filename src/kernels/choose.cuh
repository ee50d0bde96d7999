#pragma once

// Finds the best k of n items, under any order, in a fixed number of launches with a thread to an
// item.
//
// The items are dealt at random into k groups, and each group finds its best item, its leader. The
// worst leader is the pivot. The k leaders are all at least as good as the pivot, so the best k
// items are too. The number of such contenders does not depend on the data: it is the number of
// draws that collects all of k coupons, about k ln k. Each contender then counts the contenders
// that are better, and drops out if there are k.
//
// `Items` has `size()`, `at(number)`, `is_eligible(item)`, and `compare(a, b)`, which is negative
// if `a` is better. Of equal items the one with the lower number is better.

#include "base/random.hpp"
#include "device/workspace.hpp"
#include "kernels/choose.hpp"
#include "kernels/integers.cuh"
#include "kernels/launch.cuh"
#include "kernels/primitives.hpp"

namespace wordwarp::kernels {
namespace choosing {

/// An item is held as its number plus one, so that zeroed memory holds none.
struct State {
  std::uint32_t count;
  std::uint32_t eligible;
  std::uint32_t pivot;
  std::uint32_t has_empty_group;
};

template <typename Items>
struct Arguments {
  Items items;
  /// One leader for each group. The array is empty if the limit leaves out no item.
  std::uint32_t* leaders;
  std::uint32_t limit;
  State* state;
  std::uint8_t* flags;
  const std::uint32_t* chosen;
};

template <typename Items, typename Item>
__device__ __forceinline__ bool precedes(const Items& items, const Item& item, std::uint32_t number,
                                         std::uint32_t other) {
  if (number == other) return false;
  const int order = items.compare(item, items.at(other));
  return order < 0 || (order == 0 && number < other);
}

/// Puts the item into the cell if it is better than the one there or, with `keeps_worse`, worse.
template <typename Items, typename Item>
__device__ __forceinline__ void offer(const Items& items, const Item& item, std::uint32_t number,
                                      std::uint32_t* cell, bool keeps_worse) {
  std::uint32_t held = *cell;
  while (held == 0 || precedes(items, item, number, held - 1) != keeps_worse) {
    const std::uint32_t found = atomicCAS(cell, held, number + 1);
    if (found == held) return;
    held = found;
  }
}

template <typename Items>
__global__ void find_leaders(const Arguments<Items> in) {
  for (const std::uint32_t number : items_of_thread(in.items.size())) {
    const auto item = in.items.at(number);
    if (!in.items.is_eligible(item)) continue;
    offer(in.items, item, number, in.leaders + base::below(base::random_bits(0, number), in.limit),
          false);
  }
}

template <typename Items>
__global__ void find_pivot(const Arguments<Items> in) {
  for (const std::uint32_t group : items_of_thread(in.limit)) {
    const std::uint32_t leader = in.leaders[group];
    if (leader == 0) {
      in.state->has_empty_group = 1;
    } else {
      offer(in.items, in.items.at(leader - 1), leader - 1, &in.state->pivot, true);
    }
  }
}

template <typename Items>
__global__ void flag_contenders(const Arguments<Items> in) {
  const std::uint32_t pivot = in.state->has_empty_group != 0 ? 0 : in.state->pivot;
  std::uint32_t eligible = 0;
  for (const std::uint32_t number : items_of_thread(in.items.size())) {
    const auto item = in.items.at(number);
    if (!in.items.is_eligible(item)) continue;
    ++eligible;
    if (in.limit > 0 &&
        (pivot == 0 || number == pivot - 1 || precedes(in.items, item, number, pivot - 1)))
      in.flags[number] = 1;
  }
  if (eligible > 0) atomicAdd(&in.state->eligible, eligible);
}

template <typename Items>
__global__ void unflag_losers(const Arguments<Items> in) {
  const std::uint32_t count = in.state->count;
  for (const std::uint32_t contender : items_of_thread(count > in.limit ? count : 0)) {
    const std::uint32_t number = in.chosen[contender];
    const auto item = in.items.at(number);
    std::uint32_t better = 0;
    for (std::uint32_t other = 0; other < count && better < in.limit; ++other)
      better += other != contender && !precedes(in.items, item, number, in.chosen[other]) ? 1 : 0;
    if (better == in.limit) in.flags[number] = 0;
  }
}

}  // namespace choosing

/// `most` is an upper bound on `items.size()`, and must not be 0.
template <typename Items>
Choice choose(const Items& items, std::uint32_t most, std::uint64_t limit,
              device::Workspace& space) {
  const bool is_limited = limit > 0 && limit < most;
  const auto wanted = static_cast<std::uint32_t>(limit < most ? limit : most);
  auto* chosen = space.take<std::uint32_t>(most);
  const choosing::Arguments<Items> in{items,
                                      space.take_zeroed<std::uint32_t>(is_limited ? wanted : 0),
                                      wanted,
                                      space.take_zeroed<choosing::State>(1),
                                      space.take_zeroed<std::uint8_t>(most),
                                      chosen};
  if (is_limited) {
    launch_over(most, choosing::find_leaders<Items>, space, in);
    launch_over(wanted, choosing::find_pivot<Items>, space, in);
  }
  launch_over(most, choosing::flag_contenders<Items>, space, in);
  select_flagged(in.flags, most, chosen, &in.state->count, space.scratch(), space.stream());
  if (is_limited && limit <= kMostChosenExactly) {
    launch_over(most, choosing::unflag_losers<Items>, space, in);
    select_flagged(in.flags, most, chosen, &in.state->count, space.scratch(), space.stream());
  }
  return {chosen, &in.state->count, &in.state->eligible,
          limit <= kMostChosenExactly ? wanted : most};
}

}  // namespace wordwarp::kernels
