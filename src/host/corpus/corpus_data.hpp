#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/word_list.hpp"
#include "io/spool.hpp"

namespace wordwarp::corpus {

struct Vocabulary {
  base::WordList words;
  std::vector<std::uint64_t> counts;
};

struct CorpusData {
  /// Most frequent first.
  Vocabulary vocabulary;
  /// The tokens that are in the vocabulary, as base/token_id.hpp describes. They lie in `storage`.
  std::span<const std::uint32_t> ids;
  std::unique_ptr<io::Spool> storage;
  std::uint64_t tokens_read = 0;
  std::uint64_t text_bytes = 0;
};

}  // namespace wordwarp::corpus
