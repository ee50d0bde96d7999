#pragma once

#include <cstdint>
#include <string>

#include "corpus/corpus_data.hpp"
#include "wordwarp/corpus.hpp"

namespace wordwarp::corpus {

/// word2vec.c's name for a line's end, which it counts and stores as a word.
inline constexpr std::string_view kEndOfSentence = "</s>";

/// The `word count` lines of `options.vocabulary_file`, but for `kEndOfSentence`, held to the
/// options' limits.
Vocabulary read_vocabulary_file(const CorpusOptions& options, const Context& context);

/// Collective.
std::uint64_t count_sentences(const CorpusData& corpus, const Context& context);

}  // namespace wordwarp::corpus
