#include "train/cpu/task_list.hpp"

#include <algorithm>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::training {

std::size_t TaskList::batch_tokens() const {
  constexpr std::size_t kMostTasksPerWorker = 128;
  const std::size_t tokens_per_worker = sharing_->in_rounds ? 1 << 17 : 1 << 19;
  const std::size_t unit = job_.options->batching == Batching::kCombined
                               ? job_.options->combine_tokens
                               : sharing_->task_tokens;
  const std::size_t units = tokens_per_worker * sharing_->workers / unit;
  if (job_.options->batching == Batching::kCombined)
    return unit * std::clamp<std::size_t>(units, 1, kMostTasksPerWorker * sharing_->workers);
  return unit * sharing_->workers * std::min(units / sharing_->workers, kMostTasksPerWorker);
}

std::span<const Task> TaskList::cut(const Batch& batch) {
  const std::size_t tokens = batch.end - batch.begin;
  // A rank's batches are as short as its rounds, and must still keep every thread busy.
  const bool is_rank = sync::ranks_of(*job_.context) != nullptr && sharing_->workers > 1;
  const std::size_t most_for_worker = is_rank ? (tokens / sharing_->workers) + 16 : tokens;
  task_tokens_ = sharing_->task_tokens;
  if (is_rank) task_tokens_ = std::min(task_tokens_, (most_for_worker / 8) + 16);
  tasks_.clear();
  if (job_.options->batching == Batching::kCombined) {
    cut_combined(batch, std::min<std::size_t>(job_.options->combine_tokens, most_for_worker));
  } else {
    for (std::size_t begin = batch.begin; begin < batch.end; begin += task_tokens_)
      tasks_.push_back({.tokens = {begin, std::min(batch.end, begin + task_tokens_)}});
  }
  return tasks_;
}

/// Windows are combined over long stretches, and a task takes some of the steps that result.
void TaskList::cut_combined(const Batch& batch, std::size_t stretch_tokens) {
  const std::size_t count = (batch.end - batch.begin + stretch_tokens - 1) / stretch_tokens;
  while (combined_.size() < count) combined_.emplace_back(*job_.options, *job_.layout);
  base::parallel_for(count, thread_count(*job_.context), [&](std::size_t i, unsigned) {
    base::throw_if_cancelled(*job_.context);
    const std::size_t begin = batch.begin + (i * stretch_tokens);
    combined_[i].form(job_.tables->sampler(batch.epoch_key), batch, begin,
                      std::min(batch.end, begin + stretch_tokens));
  });
  const double task_windows = static_cast<double>(task_tokens_) * job_.tables->kept_share();
  for (const Windows& windows : std::span(combined_).first(count)) {
    for (std::size_t first = 0, end = 0; first < windows.steps(); first = end) {
      const auto size = [&] {
        return windows.first_window_of(end) - windows.first_window_of(first);
      };
      for (++end; end < windows.steps() && static_cast<double>(size()) < task_windows;) ++end;
      tasks_.push_back({.combined = {&windows, first, end}});
    }
  }
}

}  // namespace wordwarp::training
