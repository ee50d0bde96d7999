#include <array>

#include "common/selftest.hpp"
#include "gpu_w2v/commands.hpp"

int main(int argc, char** argv) {
  using namespace wordwarp::cli;
  const std::array commands{train_command(),
                            similar_command(),
                            analogy_command(),
                            vector_command(),
                            eval_command(),
                            convert_command(),
                            phrases_command(),
                            cluster_command(),
                            plot_command(),
                            align_command(),
                            change_command(),
                            tune_command(),
                            selftest_command("gpu_w2v")};
  return run_program("gpu_w2v", commands, argc, argv);
}
