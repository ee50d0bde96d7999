#pragma once

#include "stats/lexicon.hpp"
#include "stats/list_data.hpp"

namespace wordwarp::stats {

void check_gram_length(int n);

/// Lists the n-grams that lie wholly inside a part of the subcorpus, in the options' order.
ListData list_ngrams(const std::shared_ptr<const Lexicon>& lexicon, std::size_t n,
                     const concord::Subcorpus& subcorpus, const ListOptions& options,
                     const Context& context);

}  // namespace wordwarp::stats
