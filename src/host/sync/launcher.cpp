#include "sync/launcher.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>

#include "wordwarp/error.hpp"
#include "wordwarp/machine.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::sync {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Open MPI's launcher sets the first, and MPICH's and Slurm's PMI-2 the second.
std::string announced_ranks() {
  const std::string ranks = variable("OMPI_COMM_WORLD_SIZE");
  return ranks.empty() ? variable("PMI_SIZE") : ranks;
}

std::string plugin_path() {
  const std::string named = variable("WORDWARP_MPI");
  return named.empty() ? installed_path("lib/wordwarp/libwordwarp_mpi.so") : named;
}

std::string parent_name() {
  std::string name;
  std::ifstream(fmt::format("/proc/{}/comm", getppid())) >> name;
  return name;
}

constexpr std::string_view kAlone = "set WORDWARP_MPI=off to run each process on its own";

/// Without MPI, each of srun's tasks would do the whole job. That is only a warning if a script
/// started this process, since a script can give each task other work.
void check_srun_without_mpi(const Cluster::Listener& listener) {
  const std::string tasks = variable("SLURM_STEP_NUM_TASKS");
  if (tasks.empty() || tasks == "1") return;
  const std::string message = fmt::format(
      "srun started {} tasks without MPI, so each would do the whole job; give it --mpi=pmix, use "
      "mpirun, or {}",
      printable(tasks), kAlone);
  if (parent_name().starts_with("slurmstepd")) throw UsageError(message);
  if (listener && variable("SLURM_PROCID") == "0") listener(Severity::kWarning, message);
}

}  // namespace

std::unique_ptr<Transport> start_transport(const Cluster::Listener& listener) {
  const std::string ranks = announced_ranks();
  if (variable("WORDWARP_MPI") == "off") return nullptr;
  if (ranks.empty() && variable("PMIX_RANK").empty()) {
    check_srun_without_mpi(listener);
    return nullptr;
  }

  // Open MPI's own plug-ins look for its symbols in the global scope.
  void* plugin = dlopen(plugin_path().c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* start = plugin != nullptr ? dlsym(plugin, kTransportSymbol) : nullptr;
  if (start == nullptr) {
    if (ranks == "1") return nullptr;
    throw Error(
        fmt::format("an MPI launcher started this program, but its MPI plug-in could not be loaded "
                    "({}); build again with MPI installed, or {}",
                    dlerror(), kAlone));
  }
  std::unique_ptr<Transport> transport(reinterpret_cast<StartTransport*>(start)());
  if (!ranks.empty() && ranks != std::to_string(transport->place().size)) {
    throw Error(
        fmt::format("the launcher started {} ranks and MPI sees {}, so they are of different MPIs; "
                    "use the mpirun that this program was built with, or {}",
                    ranks, transport->place().size, kAlone));
  }
  return transport;
}

void end_mpirun() {
  // mpirun must first pass on what this process has printed.
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  const std::string name = parent_name();
  if (name.starts_with("mpirun") || name.starts_with("mpiexec") || name == "orterun")
    kill(getppid(), SIGKILL);
}

}  // namespace wordwarp::sync
