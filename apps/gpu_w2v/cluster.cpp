#include <limits>

#include "gpu_w2v/commands.hpp"
#include "gpu_w2v/vector_files.hpp"
#include "wordwarp/neighbours.hpp"

namespace wordwarp::cli {
namespace {

class ClusterWords final : public Command {
 public:
  void declare(Options& flags) override {
    source_.declare(flags);
    flags.section("Clusters");
    flags.integer("-k,--clusters,--classes", options_.clusters, 1, std::numeric_limits<int>::max(),
                  "How many");
    flags.integer("--rounds", options_.rounds, 1, 100'000, "The most rounds of k-means");
    flags.integer("--seed", options_.seed, 0, std::numeric_limits<std::uint64_t>::max(),
                  "For the first centres");
    flags.text("-o,--output", "FILE", output_, "For `word cluster` lines [standard output]");
    declare_placement(flags, options_.placement);
  }

  void run(const Context& context) override {
    OutputFile file(output_, std::span(&source_.path, source_.path.empty() ? 0 : 1));
    const Vectors vectors = source_.load(context);
    save_clusters(vectors, cluster_words(vectors, options_, context), file);
  }

 private:
  VectorSource source_;
  ClusterOptions options_;
  std::string output_ = "-";
};

}  // namespace

CommandEntry cluster_command() {
  return {"cluster", "Group words by k-means on their cosines",
          "  gpu_w2v cluster --vectors text8.bin --clusters 500 --output classes.txt\n",
          make_command<ClusterWords>};
}

}  // namespace wordwarp::cli
