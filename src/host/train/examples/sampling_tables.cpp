#include "train/examples/sampling_tables.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "train/model/workload.hpp"

namespace wordwarp::training {
namespace {

constexpr std::uint32_t kAlways = std::numeric_limits<std::uint32_t>::max();

std::uint32_t threshold_for(double probability) {
  return static_cast<std::uint32_t>(std::clamp(probability, 0.0, 1.0) * kAlways);
}

}  // namespace

SamplingTables::SamplingTables(std::span<const std::uint64_t> counts, const TrainOptions& options)
    : counts_(counts), options_(options) {
  for (const std::uint64_t count : counts) {
    tokens_ += static_cast<double>(count);
    noise_weight_ += noise_weight_of(count);
  }
  for (std::size_t word = 0; word < counts.size(); ++word) {
    const double kept = keep_probability(word);
    kept_tokens_ += kept * static_cast<double>(counts[word]);
    if (kept < 1) keep_thresholds_.push_back(threshold_for(kept));
  }
  keep_thresholds_.push_back(kAlways);
  build_alias_table();
  describe_window();
}

WindowSampler SamplingTables::sampler(std::uint64_t epoch_key) const {
  return {.epoch_key = epoch_key,
          .keep_thresholds = keep_thresholds_.data(),
          .noise = noise_.data(),
          .places = places_.data(),
          .radii = radii_.data(),
          .subsampled_words = static_cast<std::uint32_t>(keep_thresholds_.size() - 1),
          .vocabulary = static_cast<std::uint32_t>(noise_.size()),
          .window = static_cast<std::uint32_t>(options_.window),
          .negatives = static_cast<std::uint32_t>(options_.negative)};
}

void SamplingTables::describe_window() {
  const int window = options_.window;
  for (int offset = -window; offset <= window; ++offset) {
    if (offset == 0) continue;
    places_.push_back({static_cast<float>(weight_at(options_, std::abs(offset))),
                       static_cast<std::uint32_t>(rule_of(options_.model).block(offset, window))});
  }
  // The share of the radii that reach a place is its weight.
  radii_.resize(std::size_t{WindowSampler::kRadiiPerPlace} * window);
  for (int distance = 1; distance <= window; ++distance) {
    const auto reaching =
        std::lround(weight_at(options_, distance) * static_cast<double>(radii_.size()));
    std::fill(radii_.end() - reaching, radii_.end(), distance);
  }
}

double SamplingTables::noise_weight_of(std::uint64_t count) const {
  return std::pow(static_cast<double>(count), options_.ns_exponent);
}

double SamplingTables::keep_probability(std::size_t word) const {
  if (options_.sample == 0) return 1;
  const double ratio = options_.sample * tokens_ / static_cast<double>(counts_[word]);
  return std::min(1.0, std::sqrt(ratio) + ratio);
}

double SamplingTables::centre_share(std::size_t word) const {
  return keep_probability(word) * static_cast<double>(counts_[word]) / kept_tokens_;
}

double SamplingTables::noise_share(std::size_t word) const {
  return noise_weight_of(counts_[word]) / noise_weight_;
}

/// Vose's method: each slot that holds less than its share is topped up from one that holds more.
void SamplingTables::build_alias_table() {
  const std::size_t words = counts_.size();
  std::vector<double> mass(words);
  std::vector<std::uint32_t> light;
  std::vector<std::uint32_t> heavy;
  noise_.resize(words);
  for (std::uint32_t word = 0; word < words; ++word) {
    noise_[word] = {kAlways, word};
    mass[word] = noise_share(word) * static_cast<double>(words);
    (mass[word] < 1 ? light : heavy).push_back(word);
  }
  while (!light.empty() && !heavy.empty()) {
    const std::uint32_t slot = light.back();
    const std::uint32_t donor = heavy.back();
    light.pop_back();
    noise_[slot] = {threshold_for(mass[slot]), donor};
    mass[donor] -= 1 - mass[slot];
    if (mass[donor] < 1) {
      heavy.pop_back();
      light.push_back(donor);
    }
  }
}

}  // namespace wordwarp::training
