#include "train/cpu/cpu_engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/context.hpp"
#include "base/format.hpp"
#include "base/parallel.hpp"
#include "base/simd.hpp"
#include "train/cpu/kernel.hpp"
#include "train/windows.hpp"

namespace wordwarp::training {
namespace {

/// A piece is a few milliseconds of work at one learning rate, and small beside the corpus.
std::size_t piece_tokens(const Job& job) {
  constexpr double kFlopsPerPiece = 2e8;
  const auto affordable =
      static_cast<std::uint64_t>(kFlopsPerPiece / flops_per_window(*job.options));
  return std::clamp<std::uint64_t>(std::min(affordable, job.tokens / 16), 16, 4096);
}

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(const Job& job) : job_(job), piece_tokens_(piece_tokens(job)) {
    for (unsigned i = 0; i < base::thread_count(*job.context); ++i) {
      workers_.push_back({KernelScratch(*job.options)});
    }
  }

  [[nodiscard]] std::string backend() const override { return "cpu"; }
  [[nodiscard]] std::string hardware() const override {
    return fmt::format("{}, {}", base::count_of(workers_.size(), "thread"), base::simd_target());
  }
  [[nodiscard]] std::size_t batch_tokens() const override {
    constexpr std::size_t kPiecesPerThread = 128;
    return piece_tokens_ * kPiecesPerThread * workers_.size();
  }

  Loss train(const Batch& batch) override {
    const base::WindowSampler sampler = job_.tables->sampler(batch.epoch_key);
    std::vector<Loss> losses((batch.end - batch.begin + piece_tokens_ - 1) / piece_tokens_);
    base::parallel_for(
        losses.size(), static_cast<unsigned>(workers_.size()), [&](std::size_t piece, unsigned i) {
          base::throw_if_cancelled(*job_.context);
          Worker& worker = workers_[i];
          const std::size_t begin = batch.begin + (piece * piece_tokens_);
          worker.windows.form(sampler, batch, begin, std::min(batch.end, begin + piece_tokens_));
          losses[piece] = train_windows(*job_.options, worker.windows, batch.alpha_at(begin),
                                        *job_.weights, worker.scratch);
        });
    Loss total;
    for (const Loss& loss : losses) total += loss;
    return total;
  }

 private:
  struct alignas(128) Worker {
    KernelScratch scratch;
    Windows windows;
  };

  Job job_;
  std::size_t piece_tokens_;
  std::vector<Worker> workers_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Job& job) { return std::make_unique<CpuEngine>(job); }

}  // namespace wordwarp::training
