#include <vector>

#include "common/selftest.hpp"
#include "gpu_concord/commands.hpp"

int main(int argc, char** argv) {
  using namespace wordwarp::cli;
  Process process;
  std::vector commands = list_commands(process);
  commands.insert(commands.begin(), kwic_command(process));
  commands.insert(commands.end(), {info_command(), index_command(), verify_command(),
                                   sort_command(process), train_tagger_command(), tag_command()});
  commands.insert(commands.end(), {batch_command(process, commands), serve_command(),
                                   selftest_command("gpu_concord")});
  return run_program("gpu_concord", commands, argc, argv);
}
