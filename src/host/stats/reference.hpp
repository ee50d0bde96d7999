#pragma once

#include <functional>
#include <string_view>

#include "stats/list_data.hpp"
#include "stats/word_counts.hpp"

namespace wordwarp::stats {

using VisitEntry = std::function<void(std::string_view label, const WordCount& count)>;

/// Visits each row of a list, which must have only the four columns that every list has.
void visit_rows(const ListData& list, const VisitEntry& visit);

/// Visits each word or n-gram of the reference, and returns the reference's tokens. The counts of
/// documents are not to be relied on.
std::uint64_t visit_reference(const Index& index, const Reference& reference, std::size_t n,
                              const ListOptions& options, const VisitEntry& visit,
                              const Context& context);

}  // namespace wordwarp::stats
