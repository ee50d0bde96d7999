#pragma once

#include <cstdint>
#include <vector>

#include "base/random.hpp"
#include "concord/lines/lines.hpp"
#include "concord/lines/sort_spec.hpp"
#include "sort/keys.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::concord {

/// Turns sort keys into integers. A missing word is 0 under every key, and so sorts first.
class LineKeys final : public sort::KeySource {
 public:
  LineKeys(const Lines& lines, std::vector<SortKey> keys, std::uint64_t seed,
           const Context& context);

  [[nodiscard]] std::uint64_t rows() const override { return lines_->size(); }
  [[nodiscard]] std::span<const int> bits() const override { return bits_; }
  void fetch(std::span<const std::uint64_t> rows, std::size_t first, std::size_t count,
             std::uint32_t* values) const override;

 private:
  [[nodiscard]] std::vector<std::uint32_t> rank_by_frequency(int offset) const;
  [[nodiscard]] std::uint32_t value_of(std::size_t key, std::uint64_t row,
                                       std::uint32_t rank) const;

  const Lines* lines_;
  const Context* context_;
  std::vector<SortKey> keys_;
  std::uint64_t seed_;
  std::vector<int> offsets_;
  std::vector<int> bits_;
  /// For each key that sorts by frequency, a map from a word's alphabetical rank to its rank by
  /// count.
  std::vector<std::vector<std::uint32_t>> by_frequency_;
  std::vector<std::function<std::uint32_t(std::uint64_t)>> by_name_;
};

/// With a line's identity, these seeds give its draw for a sample and its draw for a random order.
inline std::uint64_t sample_seed(std::uint64_t seed) { return base::random_bits(seed, 0); }
inline std::uint64_t shuffle_seed(std::uint64_t seed) { return base::random_bits(seed, 1); }

/// Keeps `count` lines, chosen by the seed and their identity alone.
void keep_sample(Lines& lines, std::uint64_t count, std::uint64_t seed);

}  // namespace wordwarp::concord
