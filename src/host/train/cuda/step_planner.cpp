#include "train/cuda/step_planner.hpp"

#include <algorithm>
#include <cstring>

#include "base/context.hpp"
#include "base/parallel.hpp"

namespace wordwarp::training {

std::span<const std::uint32_t> StepPlanner::plan(const Batch& batch) {
  const TrainOptions& options = *job_.options;
  const std::size_t piece_tokens =
      options.batching == Batching::kCombined ? options.combine_tokens : 16'384;
  const std::size_t count = (batch.end - batch.begin + piece_tokens - 1) / piece_tokens;
  const unsigned threads = thread_count(*job_.context);
  while (pieces_.size() < count) pieces_.push_back({Windows(options, *job_.layout)});
  base::parallel_for(count, threads, [&](std::size_t i, unsigned) {
    base::throw_if_cancelled(*job_.context);
    const std::size_t begin = batch.begin + (i * piece_tokens);
    pieces_[i].windows.form(job_.tables->sampler(batch.epoch_key), batch, begin,
                            std::min(batch.end, begin + piece_tokens));
  });

  total_ = {};
  for (Piece& piece : std::span(pieces_).first(count)) {
    piece.before = total_;
    total_.steps += static_cast<std::uint32_t>(piece.windows.steps());
    total_.windows += static_cast<std::uint32_t>(piece.windows.all().size());
    total_.words += static_cast<std::uint32_t>(piece.windows.words().size());
    total_.targets += static_cast<std::uint32_t>(piece.windows.targets().size());
  }
  payload_.resize(targets_at() + total_.targets);
  payload_[total_.steps] = total_.windows;
  base::parallel_for(count, threads, [&](std::size_t i, unsigned) { pack(pieces_[i]); });
  most_inputs_ = most_targets_ = 1;
  for (const Piece& piece : std::span(pieces_).first(count)) {
    most_inputs_ = std::max(most_inputs_, piece.most_inputs);
    most_targets_ = std::max(most_targets_, piece.most_targets);
  }
  return payload_;
}

void StepPlanner::pack(Piece& piece) {
  const Windows& windows = piece.windows;
  const Extent& before = piece.before;
  const bool by_pairs = predicts_by_pairs(*job_.options);
  std::uint32_t* packed = payload_.data() + windows_at() + (before.windows * kWindowSize);
  piece.most_inputs = piece.most_targets = 0;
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
      piece.most_targets = std::max(piece.most_targets, window.targets);
    }
    piece.most_inputs = std::max(piece.most_inputs, inputs);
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
