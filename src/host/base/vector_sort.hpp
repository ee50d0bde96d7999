#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/pages.hpp"

/// Sorts of plain integers, by Highway's vector quicksort. Callers pack keys above a row's number.
namespace wordwarp::base {

__extension__ using Wide = unsigned __int128;

void sort_ascending(std::span<std::uint64_t> values);
void sort_ascending(std::span<Wide> values);

/// Values must be distinct for the work to be shared evenly.
void sort_in_parallel(PageArray<Wide>& values, unsigned threads);
/// Sorts values of one 64-bit word, or of two with the low one first.
void sort_in_parallel(PageArray<std::uint64_t>& words, std::size_t words_per_value,
                      unsigned threads);

using Runs = std::vector<std::span<Wide>>;

/// The runs of two or more sorted values that differ only in their `low_bits`.
Runs find_ties(std::span<Wide> sorted, int low_bits);

/// Visits the runs of `find_ties` in parallel, some at a time. A visit may change its runs.
void for_all_ties(std::span<Wide> sorted, int low_bits, unsigned threads,
                  const std::function<void(const Runs&)>& visit);

}  // namespace wordwarp::base
