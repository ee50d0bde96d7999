#pragma once

#include <cstdint>
#include <string>

#include "corpus/corpus_data.hpp"
#include "wordwarp/corpus.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp::corpus {

/// Reads the `word count` lines of `options.vocabulary_file`. It leaves out `kEndOfSentence`, and
/// applies the options' limits.
Vocabulary read_vocabulary_file(const CorpusOptions& options, const Context& context);

/// Counts the sentences over all the context's ranks, each of which must call it.
std::uint64_t count_sentences(const CorpusData& corpus, const Context& context);

}  // namespace wordwarp::corpus
