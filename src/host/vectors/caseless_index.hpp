#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp::vectors {

/// Finds a word among the `most_frequent` rows of a table. Unless `is_exact`, it ignores case,
/// Unicode form and the shape of an apostrophe.
class CaselessIndex {
 public:
  CaselessIndex(const Vectors& vectors, std::size_t most_frequent, bool is_exact = false);

  [[nodiscard]] std::size_t rows() const { return first_spelling_.size(); }
  /// The first row with such a spelling.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view word) const;
  /// The first row spelled like this one.
  [[nodiscard]] std::size_t first_spelling(std::size_t row) const { return first_spelling_[row]; }

 private:
  bool is_exact_;
  base::WordTable keys_;
  std::vector<std::uint32_t> row_of_key_;
  std::vector<std::uint32_t> first_spelling_;
};

}  // namespace wordwarp::vectors
