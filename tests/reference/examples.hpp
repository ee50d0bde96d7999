#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "train/portable/window_sampler.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::reference {

using Words = std::vector<std::uint32_t>;

struct Example {
  std::uint32_t centre = 0;
  Words context;
  /// For each context word, its place among the 2w around the centre, from the left.
  std::vector<std::size_t> places;
  /// The words that negative sampling scores, of which the centre is the true one. There is one
  /// list, or one for each context word.
  std::vector<Words> candidates;
  /// In a pool the first is the true one, and the centre may be among the false ones too.
  bool is_pooled = false;
  bool operator==(const Example&) const = default;
};

/// The windows of a whole id stream, in the order of training. Only the random draws are the
/// sampler's. The stream starts at `origin` in its corpus.
std::vector<Example> form_examples(const training::WindowSampler& sampler,
                                   std::span<const std::uint32_t> ids, const TrainOptions& options,
                                   std::uint64_t origin = 0);

/// A false pair's weight is negative.
struct WeightedPair {
  std::uint32_t input = 0;
  std::uint32_t target = 0;
  double weight = 0;
};

/// What training in tiles makes of the same stream.
std::vector<WeightedPair> form_tile_pairs(const training::WindowSampler& sampler,
                                          std::span<const std::uint32_t> ids,
                                          const TrainOptions& options, std::uint32_t set_size,
                                          std::uint64_t origin = 0);

}  // namespace wordwarp::reference
