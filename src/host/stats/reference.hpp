#pragma once

#include <functional>
#include <string_view>

#include "stats/list_data.hpp"
#include "stats/word_counts.hpp"

namespace wordwarp::stats {

using VisitEntry = std::function<void(std::string_view label, const WordCount& count)>;

/// For a list that has only the columns that all have.
void visit_rows(const ListData& list, const VisitEntry& visit);

/// Gives each word or n-gram of the reference, with no count of documents. Returns its tokens.
std::uint64_t visit_reference(const Index& index, const Reference& reference, std::size_t n,
                              const ListOptions& options, const VisitEntry& visit,
                              const Context& context);

}  // namespace wordwarp::stats
