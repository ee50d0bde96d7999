#include <fmt/core.h>

#include <array>
#include <limits>

#include "base/context.hpp"
#include "common/program.hpp"
#include "lockstep_engine.hpp"
#include "train/driver.hpp"
#include "train/limits.hpp"
#include "train/options.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::bench {
namespace {

class Simulate final : public cli::Command {
 public:
  void declare(cli::Flags& flags) override {
    flags.texts("--corpus", "PATH", corpus_, "The text");
    flags.text("--output", "FILE", output_, "The vectors, in word2vec's binary format");
    flags.choice("--model", options_.model, training::model_names(), "As in gpu_w2v");
    flags.choice("--batching", options_.batching, training::batching_names(), "As in gpu_w2v");
    flags.toggle("--hs", options_.hierarchical_softmax, "With no negatives");
    flags.toggle("--subwords", subwords_, "Of 3 to 6 characters");
    flags.integer("--epochs", options_.epochs, 1, training::kMaxEpochs, "As in gpu_w2v");
    flags.integer("--window", options_.window, 1, training::kMaxWindow, "As in gpu_w2v");
    flags.real("--sample", options_.sample, "As in gpu_w2v [1e-4]");
    flags.integer("--seed", options_.seed, 0, std::numeric_limits<int>::max(), "As in gpu_w2v");
    flags.integer("--capacity", capacity_, 1, 1 << 20, "Steps that the GPU could have in flight");
    flags.choice("--damping", damping_, {{"rule", Damping::kShippedRule}, {"none", Damping::kNone}},
                 "Whether frequent rows are damped");
  }

  void run(const Context& context) override {
    if (options_.hierarchical_softmax) options_.negative = 0;
    if (subwords_) options_.subwords.emplace();
    check(options_);
    OutputFile file(output_, corpus_);
    const Corpus corpus = Corpus::read(corpus_, {}, context);
    const auto engine = [this](const training::Job& job) {
      return make_lockstep_engine(job, capacity_, damping_);
    };
    const TrainResult result = training::run_training(corpus, options_, context, engine);
    result.vectors.save(file, VectorFormat::kWord2vecBinary, context);
    file.commit();
    base::tell(context, Severity::kInfo, fmt::format("sample loss {:.4f}", result.sample_loss));
  }

 private:
  std::vector<std::string> corpus_;
  std::string output_;
  TrainOptions options_{.window = 8, .sample = 1e-4};
  bool subwords_ = false;
  std::uint32_t capacity_ = 4224;
  Damping damping_ = Damping::kShippedRule;
};

}  // namespace
}  // namespace wordwarp::bench

int main(int argc, char** argv) {
  using namespace wordwarp;
  const std::array commands{
      cli::CommandEntry{"run", "Train the standard run on the CPU with a GPU's stale updates",
                        "  simulate_staleness --corpus text8 --output stale.bin --capacity 4224\n",
                        cli::make_command<bench::Simulate>}};
  return cli::run_program("simulate_staleness", commands, argc, argv);
}
