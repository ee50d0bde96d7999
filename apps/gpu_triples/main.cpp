#include <array>

#include "common/selftest.hpp"
#include "gpu_triples/commands.hpp"

int main(int argc, char** argv) {
  using namespace wordwarp::cli;
  const std::array commands{query_command(),
                            load_command(),
                            subgraph_command(),
                            from_vectors_command(),
                            export_command(),
                            verify_store_command(),
                            selftest_command("gpu_triples")};
  return run_program("gpu_triples", commands, argc, argv);
}
