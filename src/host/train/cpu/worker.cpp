#include "train/cpu/worker.hpp"

namespace wordwarp::training {

Worker::Worker(const Job& job, const Sharing& sharing, bool uses_bf16, WorkerWatch* watch)
    : job_(job),
      watch_(watch),
      is_frozen_(sharing.in_rounds),
      input_(job.weights->input, sharing.input.copied, job.input_home),
      output_(job.weights->output, sharing.output.copied, job.output_home),
      windows_(*job.options, *job.layout),
      window_scratch_(job, uses_bf16),
      tiles_(*job.options, kTileInputs),
      tile_scratch_(job, uses_bf16),
      mean_scratch_(job) {}

Loss Worker::train(const Batch& batch, const Task& task, float alpha) {
  phase_->enter(Phase::kSampling);
  if (task.combined.windows != nullptr) return train_combined(task.combined, alpha);
  if (suits_mean_kernel(*job_.options)) return train_in_pool(batch, task.tokens, alpha);
  return job_.options->batching == Batching::kTile ? train_in_tiles(batch, task.tokens, alpha)
                                                   : train_in_windows(batch, task.tokens, alpha);
}

void Worker::end_task() {
  input_.clear();
  output_.clear();
  phase_->enter(Phase::kIdle);
}

Loss Worker::train_in_tiles(const Batch& batch, base::Stretch tokens, float alpha) {
  tiles_.form(job_.tables->sampler(batch.epoch_key), batch, tokens.begin, tokens.end);
  claim_inputs(tiles_.words());
  claim_outputs(tiles_.words());
  claim_outputs(tiles_.negatives());
  return train_tiles(job_, tiles_, load_copies(alpha), tile_scratch_);
}

Loss Worker::train_in_windows(const Batch& batch, base::Stretch tokens, float alpha) {
  windows_.form(job_.tables->sampler(batch.epoch_key), batch, tokens.begin, tokens.end);
  claim_inputs(windows_.words());
  claim_outputs(windows_.targets_of(0, windows_.steps()));
  return train_windows(job_, {&windows_, 0, windows_.steps()}, load_copies(alpha), window_scratch_);
}

Loss Worker::train_in_pool(const Batch& batch, base::Stretch tokens, float alpha) {
  pooled_.form(job_.tables->sampler(batch.epoch_key), batch, tokens.begin, tokens.end);
  claim_inputs(pooled_.words());
  claim_outputs(pooled_.words());
  claim_outputs(pooled_.negatives());
  return train_means(job_, pooled_, load_copies(alpha), mean_scratch_);
}

Loss Worker::train_combined(const StepRange& range, float alpha) {
  const Windows& windows = *range.windows;
  for (std::size_t step = range.first; step < range.end && input_.copies_any(); ++step) {
    for (const Window& window : windows.step(step))
      claim_inputs(windows.words().subspan(window.first, window.context_size() + 1));
  }
  claim_outputs(windows.targets_of(range.first, range.end));
  return train_windows(job_, range, load_copies(alpha), window_scratch_);
}

void Worker::claim_inputs(std::span<const std::uint32_t> words) {
  if (!input_.copies_any()) return;
  const WordLists pieces = job_.layout->rows().pieces;
  if (!pieces.exist()) {
    input_.claim(words);
    return;
  }
  for (const std::uint32_t word : words) input_.claim({pieces.of(word), pieces.size_of(word)});
}

void Worker::claim_outputs(std::span<const std::uint32_t> targets) {
  if (output_.copies_any()) output_.claim(targets);
}

Workplace Worker::load_copies(float alpha) {
  phase_->enter(Phase::kGathering);
  input_.load(is_frozen_, watch_);
  output_.load(is_frozen_, watch_);
  return {input_.finder(), output_.finder(), alpha, phase_.get(), watch_};
}

}  // namespace wordwarp::training
