#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/pages.hpp"
#include "tagger/portable/scoring.hpp"

namespace wordwarp::tagger {

/// The key of a feature that is some text.
std::uint32_t key_of_text(std::uint32_t kind, std::string_view text);

/// A decision among some classes. Each scores the sum of its weights for the shared features, and
/// the weight of its own feature, if they have those.
struct Choice {
  static constexpr std::size_t kMostFeatures = 32;

  std::vector<std::uint32_t> features;
  /// Rising.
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

  /// After the rows have been written, and before any of the following is used.
  void prepare();

  /// As `WeightView::find`, for many keys at once. Each gives way to the number of its row.
  void find_all(std::span<std::uint32_t> keys) const;

  /// Of each of the choice's classes, by the shared features alone.
  void score(const Choice& choice, std::span<int> scores) const;
  [[nodiscard]] int own_weight(std::uint32_t key) const { return view().find(key).weights[0]; }

 private:
  std::uint32_t bits_;
  base::PageArray<WeightRow> rows_;
  /// Both of each bucket's. A missing feature then costs no look at the far larger rows.
  std::vector<std::uint32_t> checks_;
};

}  // namespace wordwarp::tagger
