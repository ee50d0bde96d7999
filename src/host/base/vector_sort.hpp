#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "base/pages.hpp"

/// Sorts of plain integers, by Highway's vector quicksort. Callers pack keys above a row's number.
namespace wordwarp::base {

__extension__ using Wide = unsigned __int128;

void sort_ascending(std::span<std::uint64_t> values);
void sort_ascending(std::span<Wide> values);

/// Values must be distinct for the work to be shared evenly.
void sort_in_parallel(PageArray<Wide>& values, unsigned threads);

/// Visits each run of two or more sorted values that differ only in their `low_bits`.
/// A visit may change its run.
void for_each_tie(std::span<Wide> sorted, int low_bits, unsigned threads,
                  const std::function<void(std::span<Wide>)>& visit);

}  // namespace wordwarp::base
