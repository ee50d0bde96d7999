#include "base/parallel.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>

namespace wordwarp::base {
namespace {

/// Carries the first exception out of an OpenMP region.
class FirstError {
 public:
  template <typename Work>
  void run_unless_failed(const Work& work) noexcept {
    if (failed()) return;
    try {
      work();
    } catch (...) {
      if (!failed_.exchange(true)) error_ = std::current_exception();
    }
  }
  [[nodiscard]] bool failed() const { return failed_.load(); }
  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

/// Linux may start a thread on its parent's CPU and leave it there for longer than a whole query
/// takes. A thread that finds itself there steps off, once, and is then free to go anywhere.
void leave_cpu(int parent_cpu) {
  thread_local bool checked = false;
  if (omp_get_thread_num() == 0 || std::exchange(checked, true) || parent_cpu < 0 ||
      sched_getcpu() != parent_cpu)
    return;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(parent_cpu, &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0)
    sched_setaffinity(0, sizeof allowed, &allowed);
}

template <typename Work>
void run_team(std::size_t threads, const Work& work) {
  const int parent_cpu = sched_getcpu();
#pragma omp parallel num_threads(static_cast<int>(threads))
  {
    leave_cpu(parent_cpu);
    if (omp_get_thread_num() == 0) sched_yield();  // Such a thread must run to step off.
    work(static_cast<unsigned>(omp_get_thread_num()));
  }
}

}  // namespace

void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t, unsigned)>& work) {
  if (count <= 1 || threads == 1) {
    for (std::size_t item = 0; item < count; ++item) work(item, 0);
    return;
  }
  FirstError error;
  std::atomic<std::size_t> next = 0;
  run_team(std::min<std::size_t>(threads, count), [&](unsigned worker) {
    for (std::size_t item = next++; item < count && !error.failed(); item = next++) {
      error.run_unless_failed([&] { work(item, worker); });
    }
  });
  error.rethrow();
}

void parallel_ranges(std::size_t count, std::size_t grain, unsigned threads,
                     const std::function<void(std::size_t, std::size_t)>& work) {
  parallel_for((count + grain - 1) / grain, threads, [&](std::size_t item, unsigned) {
    work(item * grain, std::min(count, (item + 1) * grain));
  });
}

void run_pipeline(unsigned threads, const Pipeline& pipeline) {
  FirstError error;
  std::mutex producing;
  bool exhausted = false;
  std::uint32_t produced = 0;
  std::atomic<std::uint32_t> consumed = 0;

  const auto take_ticket = [&](unsigned worker) {
    const std::scoped_lock lock(producing);
    std::optional<std::uint32_t> ticket;
    if (!exhausted) {
      error.run_unless_failed([&] {
        if (pipeline.produce(worker)) ticket = produced++;
      });
    }
    exhausted = !ticket;
    return ticket;
  };

  run_team(threads, [&](unsigned worker) {
    while (const auto ticket = take_ticket(worker)) {
      error.run_unless_failed([&] { pipeline.transform(worker); });
      // A worker takes its turn even after a failure, since the next one waits for it.
      for (std::uint32_t turn = consumed; turn != *ticket; turn = consumed) consumed.wait(turn);
      error.run_unless_failed([&] { pipeline.consume(worker); });
      ++consumed;
      consumed.notify_all();
    }
  });
  error.rethrow();
}

void write_in_order(std::size_t count, std::size_t grain, unsigned threads,
                    const std::function<void(std::size_t, std::size_t, std::string&)>& format,
                    const std::function<void(std::string_view)>& write) {
  struct alignas(128) Task {
    std::size_t first = 0;
    std::string text;
  };
  std::vector<Task> tasks(std::min<std::size_t>(threads, (count / grain) + 1));
  std::size_t taken = 0;
  run_pipeline(
      static_cast<unsigned>(tasks.size()),
      {[&](unsigned i) { return (tasks[i].first = std::exchange(taken, taken + grain)) < count; },
       [&](unsigned i) {
         tasks[i].text.clear();
         format(tasks[i].first, std::min(count, tasks[i].first + grain), tasks[i].text);
       },
       [&](unsigned i) { write(tasks[i].text); }});
}

}  // namespace wordwarp::base
