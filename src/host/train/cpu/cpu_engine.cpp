#include "train/cpu/cpu_engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/context.hpp"
#include "base/format.hpp"
#include "base/parallel.hpp"
#include "base/simd.hpp"
#include "base/stretch.hpp"
#include "base/stripes.hpp"
#include "sync/communicator.hpp"
#include "train/cpu/kernel.hpp"
#include "train/examples/windows.hpp"
#include "train/run/staleness.hpp"

namespace wordwarp::training {
namespace {

/// A piece is a few milliseconds of work at one learning rate, and small beside the corpus.
std::size_t piece_tokens(const Job& job) {
  constexpr double kFlopsPerPiece = 2e8;
  const auto affordable =
      static_cast<std::uint64_t>(kFlopsPerPiece / flops_per_window(*job.options));
  return std::clamp<std::uint64_t>(std::min(affordable, job.tokens / 16), 16, 4096);
}

/// How often a thread may use its copy of a row between merges, by the rule for stale updates.
std::uint8_t uses_per_merge(const Job& job, double alpha) {
  const double others = base::thread_count(*job.context) - 1;
  if (others == 0) return 1;
  return static_cast<std::uint8_t>(
      std::clamp(kOutputBudget / (alpha * inputs_per_step(*job.options) * others), 1.0, 32.0));
}

/// More is faster between cores with no cache in common, and a little slower where they share one.
std::uint32_t hot_row_count(const Job& job) {
  if (uses_per_merge(job, job.options->effective_alpha()) < 2) return 0;
  const std::size_t mebibytes = std::max(3U, 18 / base::thread_count(*job.context));
  const base::Matrix& output = job.weights->output;
  return static_cast<std::uint32_t>(
      std::min(output.rows(), (mebibytes << 20) / (output.stride() * sizeof(float))));
}

/// The words that stand in some other thread's window a twentieth of the time or more.
std::uint32_t contended_word_count(const Job& job) {
  const double in_other_windows =
      (base::thread_count(*job.context) - 1) * ((2.0 * job.options->window) + 1);
  std::uint32_t words = 0;
  while (words < job.tables->words() && in_other_windows * job.tables->centre_share(words) > 0.05)
    ++words;
  return words;
}

class CpuEngine final : public Engine {
 public:
  CpuEngine(const Job& job, [[maybe_unused]] bool uses_bf16, WorkerWatch* watch = nullptr)
      : job_(job),
        watch_(watch),
        piece_tokens_(combines() ? job.options->combine_tokens : piece_tokens(job)) {
    for (unsigned i = 0; i < base::thread_count(*job.context); ++i) {
      workers_.push_back({KernelScratch(job), Windows(*job.options, *job.layout)});
      KernelScratch& scratch = workers_.back().scratch;
      scratch.contended_words = contended_word_count(job);
      scratch.hot_rows = HotRows(job.weights->output, hot_row_count(job), watch);
      scratch.watch = watch;
#ifdef __x86_64__
      if (uses_bf16) scratch.bf16.emplace(job.weights->output.stride(), scratch.inputs.size());
#endif
    }
    if (!job.options->profile) return;
    std::vector<const PhaseMarker*> markers(workers_.size());
    std::ranges::transform(workers_, markers.begin(),
                           [](const Worker& worker) { return worker.scratch.phase.get(); });
    sampler_.emplace(markers);
  }

  [[nodiscard]] std::string backend() const override { return "cpu"; }
  [[nodiscard]] std::string hardware() const override {
    return fmt::format("{}, {}", base::count_of(workers_.size(), "thread"), base::simd_target());
  }
  [[nodiscard]] std::size_t batch_tokens() const override {
    constexpr std::size_t kTokensPerThread = 128 * 4096;
    const std::size_t pieces = std::clamp<std::size_t>(kTokensPerThread / piece_tokens_, 2, 128);
    return piece_tokens_ * pieces * workers_.size();
  }

  Loss train(const Batch& batch) override {
    for (Worker& worker : workers_) {
      worker.scratch.hot_rows.merge_every(uses_per_merge(job_, batch.alpha_at(batch.begin)));
    }
    const std::size_t tokens = tokens_per_piece(batch);
    std::vector<Loss> losses((batch.end - batch.begin + tokens - 1) / tokens);
    // Neighbouring pieces have words in common, whose rows the threads would fight over.
    base::Stripes stripes(losses.size(), workers_.size());
    const auto take_turn = [&](std::size_t turn, unsigned i) {
      const std::size_t piece = stripes.take(i);
      const auto pieces_from = [&](std::size_t first, std::size_t count) {
        const std::size_t begin = batch.begin + (first * tokens);
        return base::Stretch{begin, std::min(batch.end, begin + (count * tokens))};
      };
      // Long pieces that run side by side share one falling rate, or some would end on a high
      // one.
      const std::size_t abreast = combines() ? workers_.size() : 1;
      losses[piece] = train_piece(batch, pieces_from(piece, 1),
                                  pieces_from(turn / abreast * abreast, abreast), workers_[i]);
    };
    if (watch_ == nullptr) {
      base::parallel_for(losses.size(), static_cast<unsigned>(workers_.size()), take_turn);
    } else {
      std::size_t turns = 0;
      watch_->run(static_cast<unsigned>(workers_.size()), [&](unsigned i) {
        while (turns < losses.size()) take_turn(turns++, i);
      });
    }
    Loss total;
    for (const Loss& loss : losses) total += loss;
    return total;
  }

  Loss drain() override {
    for (Worker& worker : workers_) worker.scratch.hot_rows.merge_all();
    return {};
  }

  [[nodiscard]] std::optional<TimeSplit> time_split() const override {
    return sampler_ ? std::optional(sampler_->split()) : std::nullopt;
  }

 private:
  struct alignas(128) Worker {
    KernelScratch scratch;
    Windows windows;
  };

  [[nodiscard]] bool combines() const { return job_.options->batching == Batching::kCombined; }

  /// A rank's batches are as short as its rounds, and must still keep every thread busy.
  [[nodiscard]] std::size_t tokens_per_piece(const Batch& batch) const {
    if (sync::ranks_of(*job_.context) == nullptr || workers_.size() == 1) return piece_tokens_;
    const std::size_t pieces = workers_.size() * (combines() ? 1 : 8);
    return std::min(piece_tokens_, ((batch.end - batch.begin) / pieces) + 16);
  }

  /// The rate falls as it does over `schedule`.
  Loss train_piece(const Batch& batch, base::Stretch piece, base::Stretch schedule,
                   Worker& worker) const {
    worker.scratch.phase->enter(Phase::kSampling);
    worker.windows.form(job_.tables->sampler(batch.epoch_key), batch, piece.begin, piece.end);
    const std::size_t steps = worker.windows.steps();
    // A piece that is combined is long, so within it the rate falls and Ctrl-C is heard.
    const std::size_t at_once =
        combines() ? (piece_tokens(job_) / windows_per_step(*job_.options)) + 1 : steps;
    Loss loss;
    for (std::size_t first = 0; first < steps; first += at_once) {
      base::throw_if_cancelled(*job_.context);
      const float alpha = batch.alpha_at(schedule.begin + (schedule.size() * first / steps));
      loss += train_steps(job_, {&worker.windows, first, std::min(steps, first + at_once), alpha},
                          worker.scratch);
    }
    worker.scratch.phase->enter(Phase::kIdle);
    return loss;
  }

  Job job_;
  WorkerWatch* watch_;
  std::size_t piece_tokens_;
  std::vector<Worker> workers_;
  std::optional<PhaseSampler> sampler_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Job& job) {
  return std::make_unique<CpuEngine>(job, base::simd_uses_bf16());
}

std::unique_ptr<Engine> make_watched_cpu_engine(const Job& job, WorkerWatch& watch) {
  return std::make_unique<CpuEngine>(job, base::simd_uses_bf16(), &watch);
}

std::unique_ptr<Engine> make_precise_cpu_engine(const Job& job) {
  return std::make_unique<CpuEngine>(job, false);
}

}  // namespace wordwarp::training
