#pragma once

#include <cstdint>
#include <string>

#include "corpus/corpus_data.hpp"
#include "wordwarp/corpus.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp::corpus {

/// The `word count` lines of `options.vocabulary_file`, but for `kEndOfSentence`, held to the
/// options' limits.
Vocabulary read_vocabulary_file(const CorpusOptions& options, const Context& context);

/// Collective.
std::uint64_t count_sentences(const CorpusData& corpus, const Context& context);

}  // namespace wordwarp::corpus
