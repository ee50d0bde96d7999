#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "train/cpu/worker.hpp"

namespace wordwarp::training {

/// Cuts batches into tasks.
class TaskList {
 public:
  TaskList(Job job, const Sharing& sharing) : job_(std::move(job)), sharing_(&sharing) {}

  /// A batch is a whole number of tasks, and so many that workers seldom wait for the last one.
  [[nodiscard]] std::size_t batch_tokens() const;
  /// Returns the tasks in the order of the text. They last until the next call.
  std::span<const Task> cut(const Batch& batch);
  /// The length of those tasks, as a share of the planned one.
  [[nodiscard]] float share_of_plan() const {
    return static_cast<float>(task_tokens_) / static_cast<float>(sharing_->task_tokens);
  }

 private:
  void cut_combined(const Batch& batch, std::size_t stretch_tokens);

  Job job_;
  const Sharing* sharing_;
  std::size_t task_tokens_ = 0;
  std::vector<Task> tasks_;
  std::vector<Windows> combined_;
};

}  // namespace wordwarp::training
