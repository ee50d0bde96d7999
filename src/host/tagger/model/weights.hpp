#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/pages.hpp"
#include "tagger/portable/scoring.hpp"

namespace wordwarp::tagger {

/// The key of a feature that is some text.
std::uint32_t key_of_text(std::uint32_t kind, std::string_view text);

/// A decision among some classes. A class's score is the sum of its weights for the shared
/// `features`, plus the weight of its entry in `own_features`, if there are any.
struct Choice {
  static constexpr std::size_t kMostFeatures = 32;

  std::vector<std::uint32_t> features;
  /// The classes' numbers, in rising order.
  std::vector<std::uint32_t> classes;
  std::vector<std::uint32_t> own_features;
};

/// What a linear model has learnt.
class Weights {
 public:
  static constexpr unsigned kMostBits = 20;

  explicit Weights(unsigned bits = 1) : bits_(bits), rows_((2U << bits) + 1), checks_(1U << bits) {}

  [[nodiscard]] std::span<WeightRow> rows() { return rows_.span(); }
  [[nodiscard]] std::span<const WeightRow> rows() const { return rows_.span(); }
  [[nodiscard]] WeightView view() const { return {rows_.data(), bits_}; }

  /// Call it after the rows have been written, and before `find_all` or `score`.
  void prepare();

  /// As `WeightView::find`, for many keys at once. Each key is replaced by the number of its row.
  void find_all(std::span<std::uint32_t> keys) const;

  /// Scores each of the choice's classes, by the shared features alone.
  void score(const Choice& choice, std::span<int> scores) const;
  [[nodiscard]] int own_weight(std::uint32_t key) const { return view().find(key).weights[0]; }

 private:
  std::uint32_t bits_;
  base::PageArray<WeightRow> rows_;
  /// The checks of each bucket's two rows. A missing feature then costs no look at the far larger
  /// rows.
  std::vector<std::uint32_t> checks_;
};

}  // namespace wordwarp::tagger
