#include "train/cpu/cpu_engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/simd.hpp"
#include "base/stripes.hpp"
#include "train/cpu/hand_over.hpp"
#include "train/cpu/task_list.hpp"
#include "wordwarp/machine.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::training {
namespace {

/// The rate follows the order of training, which is not that of the text.
float alpha_in_turn(const Batch& batch, std::size_t turn, std::size_t turns) {
  return batch.alpha_at(batch.begin + ((batch.end - batch.begin) * turn / turns));
}

class CpuEngine final : public Engine {
 public:
  CpuEngine(const Job& job, const CpuOverrides& overrides)
      : job_(job.choosing(fastest_cpu_batching(*job.options))),
        watch_(overrides.watch),
        sharing_(overrides.sharing ? *overrides.sharing : plan_sharing(job_)),
        tasks_(job_, sharing_) {
    const bool uses_bf16 = base::simd_uses_bf16() && !overrides.single_precision;
    while (workers_.size() < std::min(sharing_.workers, thread_count(*job.context)))
      workers_.emplace_back(job_, sharing_, uses_bf16, watch_);
    while (sharing_.in_rounds && held_.size() < sharing_.workers)
      held_.push_back({HeldChanges(job.weights->input), HeldChanges(job.weights->output)});
    if (!job.options->profile) return;
    std::vector<const PhaseMarker*> markers(workers_.size());
    std::ranges::transform(workers_, markers.begin(),
                           [](Worker& worker) { return &worker.phase(); });
    sampler_.emplace(markers);
  }

  [[nodiscard]] std::string backend() const override { return "cpu"; }
  [[nodiscard]] std::string hardware() const override {
    return fmt::format("{}, {}", count_of(workers_.size(), "thread"), simd_target());
  }
  [[nodiscard]] Batching batching() const override { return job_.options->batching; }
  [[nodiscard]] std::size_t batch_tokens() const override { return tasks_.batch_tokens(); }

  Loss train(const Batch& batch) override {
    const std::span<const Task> tasks = tasks_.cut(batch);
    std::vector<Loss> losses(tasks.size());
    if (sharing_.in_rounds) {
      train_in_rounds(batch, tasks, losses);
    } else {
      train_freely(batch, tasks, losses);
    }
    Loss total;
    for (const Loss& loss : losses) total += loss;
    return total;
  }

  [[nodiscard]] std::optional<TimeSplit> time_split() const override {
    return sampler_ ? std::optional(sampler_->split()) : std::nullopt;
  }

 private:
  struct alignas(128) Held {
    HeldChanges input;
    HeldChanges output;
  };

  [[nodiscard]] unsigned threads() const { return static_cast<unsigned>(workers_.size()); }

  /// No worker waits for another.
  void train_freely(const Batch& batch, std::span<const Task> tasks, std::span<Loss> losses) {
    // Neighbouring tasks have words in common, whose rows the threads would fight over.
    base::Stripes stripes(tasks.size(), workers_.size());
    const auto take_turn = [&](std::size_t turn, unsigned i) {
      base::throw_if_cancelled(*job_.context);
      Worker& worker = workers_[i];
      const std::size_t task = stripes.take(i);
      const float alpha = alpha_in_turn(batch, turn, tasks.size());
      losses[task] = worker.train(batch, tasks[task], alpha);
      worker.phase().enter(Phase::kWriteBack);
      // A shorter task leaves less unseen, just as a lower rate does.
      const float pending_rate = alpha * tasks_.share_of_plan();
      TaskChanges(worker.input(), worker.output(), sharing_.input, pending_rate)
          .add_to_shared(watch_);
      TaskChanges(worker.output(), worker.input(), sharing_.output, pending_rate)
          .add_to_shared(watch_);
      worker.end_task();
    };
    if (watch_ == nullptr) {
      base::parallel_for(tasks.size(), threads(), take_turn);
      return;
    }
    std::size_t turns = 0;
    watch_->run(threads(), [&](unsigned i) {
      while (turns < tasks.size()) take_turn(turns++, i);
    });
  }

  /// A round trains one task from each of a fixed number of stripes, all from the same weights, and
  /// then adds their changes in the order of the stripes. Which thread did what leaves no trace.
  void train_in_rounds(const Batch& batch, std::span<const Task> tasks, std::span<Loss> losses) {
    const std::size_t rounds = (tasks.size() + held_.size() - 1) / held_.size();
    for (std::size_t round = 0; round < rounds; ++round) {
      base::throw_if_cancelled(*job_.context);
      const float alpha = alpha_in_turn(batch, round, rounds);
      const std::size_t stripes = (tasks.size() - round + rounds - 1) / rounds;
      base::parallel_for(stripes, threads(), [&](std::size_t stripe, unsigned i) {
        Worker& worker = workers_[i];
        const std::size_t task = (stripe * rounds) + round;
        losses[task] = worker.train(batch, tasks[task], alpha);
        worker.phase().enter(Phase::kWriteBack);
        held_[stripe].input.take({worker.input(), worker.output(), sharing_.input, alpha});
        held_[stripe].output.take({worker.output(), worker.input(), sharing_.output, alpha});
        worker.end_task();
      });
      base::parallel_for(HeldChanges::kBins, threads(), [&](std::size_t bin, unsigned i) {
        workers_[i].phase().enter(Phase::kWriteBack);
        for (const Held& held : std::span(held_).first(stripes)) held.input.add_bin(bin);
        for (const Held& held : std::span(held_).first(stripes)) held.output.add_bin(bin);
        workers_[i].phase().enter(Phase::kIdle);
      });
    }
  }

  Job job_;
  WorkerWatch* watch_;
  Sharing sharing_;
  TaskList tasks_;
  std::vector<Worker> workers_;
  std::vector<Held> held_;
  std::optional<PhaseSampler> sampler_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine_with(const Job& job, const CpuOverrides& overrides) {
  return std::make_unique<CpuEngine>(job, overrides);
}

}  // namespace wordwarp::training
