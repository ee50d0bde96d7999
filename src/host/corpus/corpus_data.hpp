#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/stretch.hpp"
#include "base/word_list.hpp"
#include "io/spool.hpp"
#include "wordwarp/corpus.hpp"

namespace wordwarp::corpus {

struct Vocabulary {
  base::WordList words;
  std::vector<std::uint64_t> counts;

  bool operator==(const Vocabulary&) const = default;
};

/// What this process has of the whole id stream: all of it, unless it is one of several ranks.
struct Shard {
  /// The place of the first id that it holds.
  std::uint64_t first = 0;
  /// The places that this process trains. It also holds those that their windows can reach.
  base::Stretch own;
  std::uint64_t all_ids = 0;

  static Shard whole(std::uint64_t ids) { return {0, {0, ids}, ids}; }
};

struct CorpusData {
  /// Most frequent first.
  Vocabulary vocabulary;
  /// The tokens that are in the vocabulary, as base/token_id.hpp describes. They lie in `storage`.
  std::span<const std::uint32_t> ids;
  std::unique_ptr<io::Spool> storage;
  Shard shard;
  /// These two are totals over all the ranks.
  std::uint64_t tokens_read = 0;
  std::uint64_t text_bytes = 0;
  CorpusOptions options;
};

}  // namespace wordwarp::corpus
