#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "train/portable/window_sampler.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::training {

/// What a `WindowSampler` reads.
class SamplingTables {
 public:
  /// `counts` must fall from first to last.
  SamplingTables(std::span<const std::uint64_t> counts, const TrainOptions& options);

  /// Points into this object.
  [[nodiscard]] WindowSampler sampler(std::uint64_t epoch_key) const;

  [[nodiscard]] std::size_t words() const { return counts_.size(); }
  [[nodiscard]] std::span<const std::uint64_t> counts() const { return counts_; }
  [[nodiscard]] std::span<const std::uint32_t> keep_thresholds() const { return keep_thresholds_; }
  [[nodiscard]] std::span<const AliasSlot> noise() const { return noise_; }
  [[nodiscard]] std::span<const Place> places() const { return places_; }
  [[nodiscard]] std::span<const std::uint8_t> radii() const { return radii_; }

  /// A word's share of the tokens that survive subsampling, and of the negatives.
  [[nodiscard]] double centre_share(std::size_t word) const;
  [[nodiscard]] double noise_share(std::size_t word) const;
  /// The share of all tokens that survives subsampling.
  [[nodiscard]] double kept_share() const { return kept_tokens_ / tokens_; }

 private:
  [[nodiscard]] double keep_probability(std::size_t word) const;
  [[nodiscard]] double noise_weight_of(std::uint64_t count) const;
  void build_alias_table();
  void describe_window();

  std::span<const std::uint64_t> counts_;
  TrainOptions options_;
  double tokens_ = 0;
  double kept_tokens_ = 0;
  double noise_weight_ = 0;
  std::vector<std::uint32_t> keep_thresholds_;
  std::vector<AliasSlot> noise_;
  std::vector<Place> places_;
  std::vector<std::uint8_t> radii_;
};

}  // namespace wordwarp::training
