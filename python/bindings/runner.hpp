#pragma once

#include <nanobind/nanobind.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "wordwarp/context.hpp"

namespace wordwarp::python {

namespace nb = nanobind;

/// Runs a call of the library on a new thread. Meanwhile the calling thread releases the GIL,
/// watches for Ctrl-C and does all that touches Python. A new thread also gets new OpenMP workers,
/// which a forked process needs because it inherits none.
class Runner {
 public:
  /// 0 threads means all. Progress is logged at most once in `report_seconds`.
  explicit Runner(unsigned threads = 0, double report_seconds = 1);

  [[nodiscard]] const Context& context() const { return context_; }

  template <typename Job>
  auto run(const Job& job) {
    using Result = decltype(job(context_));
    if constexpr (std::is_void_v<Result>) {
      run_on_thread([&] { job(context_); });
    } else {
      std::optional<Result> result;
      run_on_thread([&] { result.emplace(job(context_)); });
      return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): or it threw.
    }
  }

  /// The job calls this to have the calling thread run `task` with the GIL, and waits for it. If
  /// the task raises, the job is cancelled and `run` raises the same error.
  void call(const std::function<void()>& task);

 private:
  void run_on_thread(const std::function<void()>& job);
  void attempt(const std::function<void()>& task);

  Context context_;
  std::mutex calling_;
  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* task_ = nullptr;
  std::atomic<bool> is_cancelled_ = false;
  std::exception_ptr python_error_;
};

}  // namespace wordwarp::python
