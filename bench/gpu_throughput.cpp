#include <fmt/core.h>

#include <array>

#include "common/console.hpp"
#include "common/program.hpp"
#include "corpus/synthetic.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::bench {
namespace {

struct Case {
  const char* name;
  TrainOptions options;
};

class Throughput final : public cli::Command {
 public:
  void declare(Options& flags) override {
    flags.texts("--corpus", "PATH", paths_, "The text [Zipfian, made up]");
    flags.integer("--tokens", tokens_, 1000, std::uint64_t{1} << 32, "Length of the made-up text");
    flags.integer("--epochs", epochs_, 1, 1000, "Passes over the text");
  }

  void run(const Context& context) override {
    check({.placement = {Backend::kCuda}});
    const Corpus corpus = paths_.empty() ? corpus::make_synthetic(70'000, tokens_, 1)
                                         : Corpus::read(paths_, {}, context);
    const std::array cases{
        Case{"FULL-W2V's setting", {.dim = 128, .window = 3, .sample = 1e-3, .fixed_window = true}},
        Case{"standard, skip-gram", {.window = 8, .sample = 1e-4}},
        Case{"standard, CBOW", {.model = Model::kCbow, .window = 8, .sample = 1e-4}},
        Case{"300 dimensions", {.dim = 300, .window = 8, .sample = 1e-4}},
        Case{"cuBLAS", {.window = 8, .sample = 1e-4, .kernel = Kernel::kGemm}},
        Case{"pair", {.window = 8, .sample = 1e-4, .batching = Batching::kPair}},
        Case{"combined", {.window = 8, .sample = 1e-4, .batching = Batching::kCombined}},
        Case{"hierarchical softmax",
             {.window = 8, .negative = 0, .sample = 1e-4, .hierarchical_softmax = true}},
        Case{"subwords", {.window = 8, .sample = 1e-4, .subwords = SubwordOptions()}},
        Case{"cwindow", {.model = Model::kCwindow, .sample = 1e-4}},
        Case{"structured", {.model = Model::kStructured, .sample = 1e-4}}};
    cli::print(fmt::format("{:<22}{:<15}{:>11}{:>8}{:>8}  {}\n", "run", "back end", "M words/s",
                           "speed", "loss", "hardware"));
    for (const Case& each : cases) run_case(corpus, each, context.threads);
  }

 private:
  void run_case(const Corpus& corpus, Case each, unsigned threads) const {
    double cpu_seconds = 0;
    const Kernel kernel = each.options.kernel;
    each.options.epochs = epochs_;
    for (const Backend backend : {Backend::kCpu, Backend::kCuda}) {
      each.options.placement.backend = backend;
      each.options.kernel = backend == Backend::kCpu ? Kernel::kFused : kernel;
      const TrainResult result = train(corpus, each.options, {.threads = threads});
      if (backend == Backend::kCpu) cpu_seconds = result.train_seconds;
      const auto words = static_cast<double>(result.words_by_worker.front());
      cli::print(fmt::format("{:<22}{:<15}{:>11.1f}{:>7.1f}x{:>8.4f}  {}\n", each.name,
                             result.backend, words / result.train_seconds / 1e6,
                             cpu_seconds / result.train_seconds, result.sample_loss,
                             result.hardware));
    }
  }

  std::vector<std::string> paths_;
  std::uint64_t tokens_ = 17'000'000;
  int epochs_ = 5;
};

}  // namespace
}  // namespace wordwarp::bench

int main(int argc, char** argv) {
  using namespace wordwarp;
  const std::array commands{cli::CommandEntry{"run", "Time training on the GPU beside the CPU",
                                              "  gpu_throughput --corpus text8\n",
                                              cli::make_command<bench::Throughput>}};
  return cli::run_program("gpu_throughput", commands, argc, argv);
}
