#include <vector>

#include "common/selftest.hpp"
#include "gpu_concord/commands.hpp"

int main(int argc, char** argv) {
  using namespace wordwarp::cli;
  std::vector commands = list_commands();
  commands.insert(commands.begin(), kwic_command());
  commands.insert(commands.end(),
                  {serve_command(), info_command(), index_command(), verify_command(),
                   sort_command(), selftest_command("gpu_concord")});
  return run_program("gpu_concord", commands, argc, argv);
}
