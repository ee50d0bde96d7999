#pragma once

#include <functional>

namespace wordwarp::training {

/// Takes the place of the CPU engine's threads, and hears of every row that its workers touch. A
/// benchmark can thus play more cores than the machine has.
class WorkerWatch {
 public:
  WorkerWatch() = default;
  WorkerWatch(const WorkerWatch&) = delete;
  WorkerWatch& operator=(const WorkerWatch&) = delete;
  virtual ~WorkerWatch() = default;

  /// Calls `work` once for each worker. It may switch from one to another in `end_step`.
  virtual void run(unsigned workers, const std::function<void(unsigned worker)>& work) = 0;
  virtual void end_step() = 0;

  /// `row` may also be a worker's private copy.
  virtual void read(const float* row) = 0;
  virtual void write(const float* row) = 0;
};

}  // namespace wordwarp::training
