#include <fmt/core.h>

#include <array>
#include <limits>
#include <optional>

#include "common/console.hpp"
#include "common/program.hpp"
#include "interleaving.hpp"
#include "lockstep_engine.hpp"
#include "train/cpu/cpu_engine.hpp"
#include "train/limits.hpp"
#include "train/options.hpp"
#include "train/run/driver.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::bench {
namespace {

/// Trains the standard run on an engine that plays other hardware.
class Simulation : public cli::Command {
 public:
  void declare(Options& flags) override {
    flags.texts("--corpus", "PATH", corpus_, "The text");
    flags.text("--output", "FILE", output_, "The vectors, in word2vec's binary format");
    flags.choice("--model", options_.model, training::model_names(), "As in gpu_w2v");
    flags.choice("--batching", options_.batching, training::batching_names(), "As in gpu_w2v");
    flags.toggle("--hs", options_.hierarchical_softmax, "With no negatives");
    flags.toggle("--subwords", subwords_, "Of 3 to 6 characters");
    flags.integer("--epochs", options_.epochs, 1, training::kMaxEpochs, "As in gpu_w2v");
    flags.integer("--window", options_.window, 1, training::kMaxWindow, "As in gpu_w2v");
    flags.integer("--negative", options_.negative, 1, training::kMaxNegative, "As in gpu_w2v");
    flags.real("--sample", options_.sample, "As in gpu_w2v [1e-4]");
    flags.integer("--seed", options_.seed, 0, std::numeric_limits<int>::max(), "As in gpu_w2v");
  }

 protected:
  /// Returns how many words were trained.
  std::uint64_t train_with(const training::EngineFactory& make_engine, const Context& context) {
    if (options_.hierarchical_softmax) options_.negative = 0;
    if (subwords_) options_.subwords.emplace();
    check(options_);
    OutputFile file(output_, corpus_);
    const Corpus corpus = Corpus::read(corpus_, {}, context);
    const TrainResult result = training::run_training(corpus, options_, context, make_engine);
    result.vectors.save(file, VectorFormat::kWord2vecBinary, context);
    file.commit();
    tell(context, Severity::kInfo, fmt::format("sample loss {:.4f}", result.sample_loss));
    return result.words_by_worker.front();
  }

 private:
  std::vector<std::string> corpus_;
  std::string output_;
  TrainOptions options_{.window = 8, .sample = 1e-4};
  bool subwords_ = false;
};

class SimulateCard final : public Simulation {
 public:
  void declare(Options& flags) override {
    Simulation::declare(flags);
    flags.integer("--capacity", capacity_, 1, 1 << 20, "Steps that the GPU could have in flight");
    flags.choice("--damping", damping_, {{"rule", Damping::kShippedRule}, {"none", Damping::kNone}},
                 "Whether frequent rows are damped");
  }

  void run(const Context& context) override {
    train_with(
        [this](const training::Job& job) { return make_lockstep_engine(job, capacity_, damping_); },
        context);
  }

 private:
  std::uint32_t capacity_ = 4224;
  Damping damping_ = Damping::kShippedRule;
};

class SimulateCores final : public Simulation {
 public:
  void run(const Context& context) override {
    if (thread_count(context) > Interleaving::kMostWorkers)
      throw UsageError(fmt::format("--threads must be at most {}", Interleaving::kMostWorkers));
    std::optional<Interleaving> cores;
    const auto words = static_cast<double>(train_with(
        [&](const training::Job& job) {
          return training::make_cpu_engine_with(job, {.watch = &cores.emplace(*job.weights)});
        },
        context));
    if (!cores) return;
    cli::print(fmt::format("{{\"lines_taken\": {:.3f}, \"lines_copied\": {:.3f}}}\n",
                           static_cast<double>(cores->lines_taken()) / words,
                           static_cast<double>(cores->lines_copied()) / words));
  }
};

}  // namespace
}  // namespace wordwarp::bench

int main(int argc, char** argv) {
  using namespace wordwarp;
  const std::array commands{
      cli::CommandEntry{"card", "Train the standard run on the CPU with a GPU's stale updates",
                        "  simulate card --corpus text8 --output stale.bin --capacity 4224\n",
                        cli::make_command<bench::SimulateCard>},
      cli::CommandEntry{"cores",
                        "Interleave the CPU's workers, and count cache lines moved for a word",
                        "  simulate cores --corpus text8 --output cores.bin --threads 64\n",
                        cli::make_command<bench::SimulateCores>}};
  return cli::run_program("simulate", commands, argc, argv);
}
