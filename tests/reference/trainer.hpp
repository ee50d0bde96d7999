#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/window_sampler.hpp"

/// word2vec with negative sampling, in plain loops over doubles.
namespace wordwarp::reference {

using Rows = std::vector<std::vector<double>>;

struct Example {
  std::vector<std::uint32_t> context;
  /// The centre word, then the negatives.
  std::vector<std::uint32_t> outputs;
  bool operator==(const Example&) const = default;
};

/// The windows of a whole id stream. Only the random draws are the sampler's.
std::vector<Example> form_examples(const base::WindowSampler& sampler,
                                   std::span<const std::uint32_t> ids);

struct Model {
  bool cbow = false;
  Rows input;
  Rows output;

  [[nodiscard]] double loss(const Example& example) const;

  /// Each block of that many inputs and outputs takes one gradient step from the values that the
  /// block before left. Returns the loss that it met on the way.
  double train(const Example& example, double alpha, std::size_t inputs_at_once,
               std::size_t outputs_at_once);
};

}  // namespace wordwarp::reference
