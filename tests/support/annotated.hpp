#pragma once

#include "reference/cql.hpp"
#include "support/dice.hpp"
#include "support/helpers.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::test {

/// Documents of the years 1900, 1901 and so on, in no order. Each has a word or more.
reference::AnnotatedCorpus random_corpus(Dice& dice, std::size_t most_words);

/// Saved as CoNLL-U or as vertical text, and indexed in chunks and segments of some size.
Index index_of(const reference::AnnotatedCorpus& corpus, const Folder& folder, Dice& dice);

reference::Pattern random_pattern(Dice& dice, int depth);

}  // namespace wordwarp::test
