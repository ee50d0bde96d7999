// Trains windows one after another, on one thread. The model makes an input x of the context's
// rows: each row by itself, their mean or sum, or all side by side. Then for each target y:
//
//   g = alpha * (label - sigmoid(x . y)),   x += g y,   y += g x
//
// This file forms the inputs and passes their changes back to the context's rows. step-inl.hpp does
// the arithmetic, with SIMD lanes along the columns.

#include "train/cpu/window_kernel.hpp"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/cpu/window_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "train/cpu/ring-inl.hpp"
#include "train/cpu/step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::training::HWY_NAMESPACE {

/// A window as a model sees it: the rows of its words, from the first, and its targets.
struct LoadedWindow {
  Window window;
  float** rows;
  Targets targets;

  [[nodiscard]] float* context_row(std::uint32_t ordinal) const {
    return rows[window.context_at(ordinal) - window.first];
  }

  /// Swaps the last row into the centre's place during the visit, so that the context is
  /// contiguous.
  template <typename Visit>
  HWY_INLINE void with_context(const Visit& visit) const {
    float* const centre =
        std::exchange(rows[window.centre - window.first], rows[window.context_size()]);
    visit(Rows(rows, window.context_size()));
    rows[window.centre - window.first] = centre;
  }
};

/// Turns a window's rows into the inputs of an update, in each of the ways that a model may ask.
class Joiner {
 public:
  Joiner(const Job& job, const Workplace& place, WindowScratch& scratch)
      : job_(&job),
        scratch_(&scratch),
        find_input_(place.input),
        phase_(place.phase),
        stepper_(job.weights->output.columns(), place, scratch),
        columns_(hwy::RoundUpTo(job.weights->input.columns(), kLanes)) {}

  [[nodiscard]] Loss loss() const { return stepper_.loss(); }

  /// Each context word predicts the centre, all against the same targets.
  HWY_INLINE void each_word(const LoadedWindow& loaded) {
    loaded.with_context([&](Rows context) HWY_ATTR { stepper_.train(context, loaded.targets); });
  }

  /// The same, each against targets of its own: fresh negatives, or its place's blocks.
  HWY_INLINE void each_pair(const LoadedWindow& loaded) {
    const std::size_t count = loaded.targets.size();
    for (std::uint32_t c = 0; c < loaded.window.context_size(); ++c) {
      float* const row = loaded.context_row(c);
      stepper_.train({&row, 1}, {loaded.targets.data() + (c * count), count});
    }
  }

  /// The context's mean predicts the centre, and each context word gets the whole gradient.
  HWY_INLINE void mean(const LoadedWindow& loaded) {
    loaded.with_context([&](Rows context) HWY_ATTR {
      const StandIn input = joined(0);
      phase_->enter(Phase::kGathering);
      input.become_mean_of(context);
      stepper_.train({&input.now, 1}, loaded.targets);
      phase_->enter(Phase::kWriteBack);
      input.pass_change_to(context);
    });
  }

  /// The context's sum predicts the centre, and the context words share the gradient.
  HWY_INLINE void sum(const LoadedWindow& loaded) {
    loaded.with_context([&](Rows context) HWY_ATTR {
      const StandIn input = joined(0);
      const auto count = static_cast<float>(context.size());
      input.become_mean_of(context);
      for (std::size_t j = 0; j < columns_; ++j) input.now[j] *= count;
      stepper_.train({&input.now, 1}, loaded.targets);
      for (std::size_t j = 0; j < columns_; ++j) input.now[j] /= count;
      input.pass_change_to(context);
    });
  }

  /// The context's rows, side by side, predict the centre. Places with no word hold zeros.
  HWY_INLINE void side_by_side(const LoadedWindow& loaded) {
    const Window& window = loaded.window;
    const StandIn wide = joined(0);
    const std::size_t stride = job_->weights->input.stride();
    const std::size_t begin = (job_->options->window - (window.centre - window.first)) * stride;
    const auto for_each_block = [&](auto use) HWY_ATTR {
      for (std::uint32_t c = 0; c < window.context_size(); ++c) {
        float* const row = loaded.context_row(c);
        const std::size_t at = begin + (c * stride);
        (StandIn{wide.now + at, wide.before + at, columns_}.*use)({&row, 1});
      }
    };
    phase_->enter(Phase::kGathering);
    std::fill(wide.now, wide.now + begin, 0.0F);
    std::fill(wide.now + begin + (window.context_size() * stride),
              wide.now + scratch_->joined.stride(), 0.0F);
    for_each_block(&StandIn::become_mean_of);
    stepper_.train({&wide.now, 1}, loaded.targets);
    phase_->enter(Phase::kWriteBack);
    for_each_block(&StandIn::pass_change_to);
  }

  /// Trains a step of combined windows, by skip-gram or CBOW, as one product.
  void combined(const Windows& windows, std::span<const Window> step,
                std::span<const Window> next) {
    const bool by_pairs = predicts_by_pairs(*job_->options);
    phase_->enter(Phase::kGathering);
    std::size_t count = 0;
    const auto add_input = [&](float* row, const Window& window) {
      scratch_->inputs[count] = row;
      scratch_->centres[count++] = windows.words()[window.centre];
    };
    for (const Window& window : step) {
      const Rows context = context_in_place(windows, window);
      if (by_pairs) {
        for (float* row : context) add_input(row, window);
      } else {
        joined(count).become_mean_of(context);
        add_input(joined(count).now, window);
      }
    }
    for (const Window& window : next) {
      for (const float* row : context_in_place(windows, window))
        base::prefetch_row_to_write(row, columns_);
    }
    stepper_.train({scratch_->inputs.data(), count},
                   windows.targets().subspan(step[0].first_target, step[0].targets),
                   scratch_->centres.data());
    phase_->enter(Phase::kWriteBack);
    for (std::size_t i = 0; i < count && !by_pairs; ++i)
      joined(i).pass_change_to(context_in_place(windows, step[i]));
  }

 private:
  [[nodiscard]] StandIn joined(std::size_t window) const {
    base::Matrix& rows = scratch_->joined;
    return {rows.row(2 * window).data(), rows.row((2 * window) + 1).data(), columns_};
  }

  [[nodiscard]] Rows context_in_place(const Windows& windows, const Window& window) const {
    for (std::uint32_t c = 0; c < window.context_size(); ++c)
      scratch_->summed[c] = find_input_(windows.words()[window.context_at(c)]);
    return {scratch_->summed.data(), window.context_size()};
  }

  const Job* job_;
  WindowScratch* scratch_;
  RowFinder find_input_;
  PhaseMarker* phase_;
  Stepper stepper_;
  std::size_t columns_;
};

template <void (Joiner::*kJoin)(const LoadedWindow&)>
Loss slide_window(const Job& job, const Windows& windows, const Workplace& place,
                  WindowScratch& scratch) {
  Joiner joiner(job, place, scratch);
  Ring ring(job, windows.words(), place, scratch);
  const Targets targets = windows.targets();
  for (const Window& window : windows.all()) {
    const LoadedWindow loaded{window, ring.rows_of(window),
                              targets.subspan(window.first_target, window.targets)};
    (joiner.*kJoin)(loaded);
    if (place.watch == nullptr) continue;
    for (std::uint32_t c = 0; c < window.context_size(); ++c)
      place.watch->write(loaded.context_row(c));
    place.watch->end_step();
  }
  ring.write_all_back();
  return joiner.loss();
}

Loss train_combined(const Job& job, const StepRange& range, const Workplace& place,
                    WindowScratch& scratch) {
  Joiner joiner(job, place, scratch);
  const Windows& windows = *range.windows;
  for (std::size_t step = range.first; step < range.end; ++step) {
    // Each window's words are a cache miss of their own.
    for (const Window& window : windows.step(std::min(step + 2, range.end - 1)))
      __builtin_prefetch(&windows.words()[window.centre]);
    joiner.combined(windows, windows.step(step), windows.step(std::min(step + 1, range.end - 1)));
  }
  return joiner.loss();
}

Loss train_any(const Job& job, const StepRange& range, const Workplace& place,
               WindowScratch& scratch) {
  const TrainOptions& options = *job.options;
  if (options.batching == Batching::kCombined) return train_combined(job, range, place, scratch);
  auto* slide = slide_window<&Joiner::each_word>;
  if (has_targets_by_pair(options)) slide = slide_window<&Joiner::each_pair>;
  if (join_of(options) == Join::kMean)
    slide = options.sums_context ? slide_window<&Joiner::sum> : slide_window<&Joiner::mean>;
  if (join_of(options) == Join::kSideBySide) slide = slide_window<&Joiner::side_by_side>;
  return slide(job, *range.windows, place, scratch);
}

}  // namespace wordwarp::training::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wordwarp::training {

HWY_EXPORT(train_any);

WindowScratch::WindowScratch(const Job& job, [[maybe_unused]] bool uses_bf16) {
  const TrainOptions& options = *job.options;
  const std::size_t widest_context = 2 * options.window;
  ring_means = base::Matrix(2 * (widest_context + 1), options.dim);
  ring.resize(ring_means.rows());
  joined = base::Matrix(2 * windows_per_step(options), job.weights->output.columns());
  summed.resize(std::max(widest_context, job.layout->most_pieces()));
  inputs.resize(widest_context * windows_per_step(options));
  centres.resize(inputs.size());

  for (std::size_t at = kPairs; at < output_bits.size(); ++at)
    output_bits[at] = 1 << (at % kPairs % (at / kPairs));
#ifdef __x86_64__
  if (uses_bf16) bf16.emplace(job.weights->output.stride(), kInputsAtOnce);
#endif
}

Loss train_windows(const Job& job, const StepRange& range, const Workplace& place,
                   WindowScratch& scratch) {
  return HWY_DYNAMIC_DISPATCH(train_any)(job, range, place, scratch);
}

}  // namespace wordwarp::training
#endif
