#include "train/cuda/step_planner.hpp"

#include <algorithm>
#include <cstring>

#include "base/context.hpp"
#include "base/parallel.hpp"

namespace wordwarp::training {

std::span<const std::uint32_t> StepPlanner::plan(const Batch& batch) {
  const TrainOptions& options = *job_.options;
  const std::size_t stretch_tokens =
      options.batching == Batching::kCombined ? options.combine_tokens : 16'384;
  const std::size_t count = (batch.end - batch.begin + stretch_tokens - 1) / stretch_tokens;
  const unsigned threads = thread_count(*job_.context);
  while (stretches_.size() < count) stretches_.push_back({Windows(options, *job_.layout)});
  base::parallel_for(count, threads, [&](std::size_t i, unsigned) {
    base::throw_if_cancelled(*job_.context);
    const std::size_t begin = batch.begin + (i * stretch_tokens);
    stretches_[i].windows.form(job_.tables->sampler(batch.epoch_key), batch, begin,
                               std::min(batch.end, begin + stretch_tokens));
  });

  total_ = {};
  for (PlannedStretch& stretch : std::span(stretches_).first(count)) {
    stretch.before = total_;
    total_.steps += static_cast<std::uint32_t>(stretch.windows.steps());
    total_.windows += static_cast<std::uint32_t>(stretch.windows.all().size());
    total_.words += static_cast<std::uint32_t>(stretch.windows.words().size());
    total_.targets += static_cast<std::uint32_t>(stretch.windows.targets().size());
  }
  payload_.resize(targets_at() + total_.targets);
  payload_[total_.steps] = total_.windows;
  base::parallel_for(count, threads, [&](std::size_t i, unsigned) { pack(stretches_[i]); });
  most_inputs_ = most_targets_ = 1;
  for (const PlannedStretch& stretch : std::span(stretches_).first(count)) {
    most_inputs_ = std::max(most_inputs_, stretch.most_inputs);
    most_targets_ = std::max(most_targets_, stretch.most_targets);
  }
  return payload_;
}

void StepPlanner::pack(PlannedStretch& stretch) {
  const Windows& windows = stretch.windows;
  const Counts& before = stretch.before;
  const bool by_pairs = predicts_by_pairs(*job_.options);
  std::uint32_t* packed = payload_.data() + windows_at() + (before.windows * kWindowSize);
  stretch.most_inputs = stretch.most_targets = 0;
  for (std::size_t step = 0; step < windows.steps(); ++step) {
    payload_[before.steps + step] =
        before.windows + static_cast<std::uint32_t>(windows.first_window_of(step));
    std::uint32_t inputs = 0;
    for (const Window& window : windows.step(step)) {
      const Window moved{window.first + before.words, window.centre + before.words,
                         window.last + before.words, window.first_target + before.targets,
                         window.targets};
      std::memcpy(packed, &moved, sizeof moved);
      packed += kWindowSize;
      inputs += by_pairs ? window.context_size() : 1;
      stretch.most_targets = std::max(stretch.most_targets, window.targets);
    }
    stretch.most_inputs = std::max(stretch.most_inputs, inputs);
  }
  std::ranges::copy(windows.words(), payload_.data() + words_at() + before.words);
  std::ranges::copy(windows.targets(), payload_.data() + targets_at() + before.targets);
}

kernels::PlannedSteps StepPlanner::steps_at(const std::uint32_t* payload,
                                            const Batch& batch) const {
  const double fall = batch.alpha_step * static_cast<double>(batch.end - batch.begin);
  return {.starts = payload,
          .windows = reinterpret_cast<const Window*>(payload + windows_at()),
          .words = payload + words_at(),
          .targets = payload + targets_at(),
          .count = total_.steps,
          .alpha = batch.alpha_at(batch.begin),
          .alpha_step = static_cast<float>(fall / std::max(total_.steps, 1U)),
          .cbow = !predicts_by_pairs(*job_.options),
          .combined = job_.options->batching == Batching::kCombined};
}

}  // namespace wordwarp::training
