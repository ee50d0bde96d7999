#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/word_list.hpp"
#include "corpus/corpus_data.hpp"
#include "wordwarp/corpus.hpp"

namespace wordwarp::corpus {

/// The words that the options keep, of all that were counted in `paths`. Throws if there are none.
Vocabulary choose_vocabulary(const base::WordList& words, std::span<const std::uint64_t> counts,
                             const CorpusOptions& options, std::span<const std::string> paths);

[[noreturn]] void throw_no_words(std::span<const std::string> paths);

}  // namespace wordwarp::corpus
