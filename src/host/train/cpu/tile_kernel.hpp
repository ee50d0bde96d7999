#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/matrix.hpp"
#include "base/pages.hpp"
#include "train/cpu/bf16_tiles.hpp"
#include "train/cpu/dense_example.hpp"
#include "train/cpu/workplace.hpp"
#include "train/engine.hpp"
#include "train/examples/tiles.hpp"

namespace wordwarp::training {

/// One thread's working memory.
struct TileScratch {
  TileScratch(const Job& job, bool uses_bf16);

  /// A target's weight with each input, by the first input's offset from it. It has zeros at both
  /// ends, so that any target's weights are one run of it.
  std::vector<float> weight_by_offset;
  /// For each word around the tile, its weight with each input; and then the same for a negative.
  base::Matrix weights;
  /// Where the rows of a task's words and negatives are.
  std::vector<float*> inputs;
  std::vector<float*> outputs;
  std::vector<float*> negatives;
  /// With subwords: each input's mean, and then what those were at first.
  base::Matrix means;
  std::vector<float*> pieces;
  std::vector<const float*> upcoming;

  /// The inputs, interleaved for the product that gives the scores.
  base::Matrix packed;
  base::Matrix gradients{kTileTargets, kTileInputs};
  base::Matrix input_changes;
  /// Zeros, which fill the places of a step that no row needs.
  base::Matrix filler;
  std::optional<Bf16Tiles> bf16;
};

/// Trains the tiles in order.
Loss train_tiles(const Job& job, const Tiles& tiles, const Workplace& place, TileScratch& scratch);

}  // namespace wordwarp::training
