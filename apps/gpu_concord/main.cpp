#include <array>

#include "common/selftest.hpp"
#include "gpu_concord/commands.hpp"

int main(int argc, char** argv) {
  using namespace wordwarp::cli;
  const std::array commands{
      kwic_command(),     freq_command(),       ngrams_command(), collocates_command(),
      keywords_command(), dispersion_command(), serve_command(),  info_command(),
      index_command(),    verify_command(),     sort_command(),   selftest_command("gpu_concord")};
  return run_program("gpu_concord", commands, argc, argv);
}
