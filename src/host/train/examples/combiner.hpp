#pragma once

#include <cstdint>
#include <vector>

#include "train/examples/kept_text.hpp"
#include "train/portable/model_rows.hpp"

namespace wordwarp::training {

/// Windows and their targets, step after step. A step is the windows that share one list of
/// targets.
struct Steps {
  std::vector<Window> windows;
  std::vector<std::uint32_t> targets;
  /// Where each step starts in `windows`, and the last one ends. Empty if each window is a step.
  std::vector<std::uint32_t> starts;
};

/// Context combining, after Rengasamy and others (2017). A window draws its negatives, and is then
/// joined by untrained windows whose centre is one of them. For each input of such a step, the true
/// target is the one that is its own centre.
class Combiner {
 public:
  /// Reorders `steps.windows`, and fills in the rest.
  void combine(const WindowSampler& sampler, const KeptText& text, std::size_t windows_per_step,
               Steps& steps);

 private:
  /// For each word, its first untrained window, and for each window the next of the same centre.
  std::vector<std::uint32_t> first_;
  std::vector<std::uint32_t> next_;
  std::vector<Window> in_text_order_;
};

}  // namespace wordwarp::training
