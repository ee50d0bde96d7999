#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/matrix.hpp"
#include "base/word_table.hpp"
#include "vectors/subwords.hpp"

namespace wordwarp::vectors {

struct Table;

/// How vectors were trained, as far as fastText's format records it.
struct Origin {
  /// The words' counts, or empty if they are not known.
  std::vector<std::uint64_t> counts;
  std::uint64_t tokens = 0;
  bool cbow = false;
  int window = 5;
  /// 0 for hierarchical softmax.
  int negative = 5;
  int epochs = 5;
  double sample = 1e-4;
  /// The output matrix, if it was kept.
  std::shared_ptr<const Table> output;
  /// 0 means that the last word's count is written instead.
  int min_count = 0;
  /// What the format's header gives for the negatives if the loss has none.
  int unused_negative = 0;
};

/// A word's id is the number of its row.
struct Table {
  base::WordTable words;
  base::Matrix rows;
  std::optional<Subwords> subwords;
  Origin origin;
};

}  // namespace wordwarp::vectors
