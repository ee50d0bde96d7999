#include <fmt/core.h>

#include <array>
#include <limits>

#include "base/context.hpp"
#include "common/program.hpp"
#include "lockstep_engine.hpp"
#include "train/driver.hpp"
#include "train/limits.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::bench {
namespace {

class Simulate final : public cli::Command {
 public:
  void declare(cli::Flags& flags) override {
    flags.texts("--corpus", "PATH", corpus_, "The text");
    flags.text("--output", "FILE", output_, "The vectors, in word2vec's binary format");
    flags.choice("--model", options_.model,
                 {{"skipgram", Model::kSkipGram}, {"cbow", Model::kCbow}}, "The model");
    flags.integer("--window", options_.window, 1, training::kMaxWindow, "As in gpu_w2v");
    flags.real("--sample", options_.sample, "As in gpu_w2v [1e-4]");
    flags.integer("--seed", options_.seed, 0, std::numeric_limits<int>::max(), "As in gpu_w2v");
    flags.integer("--capacity", capacity_, 1, 1 << 20, "Windows that the GPU could have in flight");
    flags.choice("--damping", damping_, {{"rule", Damping::kShippedRule}, {"none", Damping::kNone}},
                 "Whether frequent rows are damped");
  }

  void run(const Context& context) override {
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
