#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/matrix.hpp"
#include "base/word_list.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp::vectors {

/// The bucket of each n-gram of `<word>`, as fastText has them. `</s>` has them too, as in gensim.
std::vector<std::uint32_t> buckets_of(std::string_view word, const SubwordOptions& options);

struct BucketRow {
  std::uint32_t bucket;
  std::uint32_t row;
};

/// The rows that words are means of. Only buckets that were trained have one; the rest are zero.
struct Subwords {
  SubwordOptions options;
  base::Matrix rows;
  /// For each word, the number of its own row.
  std::vector<std::uint32_t> word_rows;
  /// The row of each bucket that has one, sorted by bucket.
  std::vector<BucketRow> bucket_rows;

  /// Fills `vector`, which starts as zeros. A word of the vocabulary has an id.
  void compose(std::string_view word, std::optional<std::size_t> id, std::span<float> vector) const;
  [[nodiscard]] base::Matrix compose_all(const base::WordList& words, const Context& context) const;
};

}  // namespace wordwarp::vectors
