#include "sync/node.hpp"

#include <fmt/core.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>
#include <string>
#include <utility>

#include "base/machine.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/machine.hpp"

namespace wordwarp::sync {
namespace {

/// Returns a name that is the same for all hardware threads of one core.
std::string core_of(std::size_t cpu) {
  std::ifstream siblings(
      fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu));
  std::string list;
  return siblings >> list ? list : std::to_string(cpu);
}

/// With OMP_PROC_BIND or OMP_PLACES, OpenMP has narrowed the main thread's own mask to one place.
std::vector<int> allowed_cpus() {
  std::vector<int> cpus;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    const std::size_t before = cpus.size();
    cpus.resize(before + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cpus.data() + before);
  }
  if (!cpus.empty()) return cpus;
  cpu_set_t mask;
  const bool has_mask = sched_getaffinity(0, sizeof mask, &mask) == 0;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (has_mask ? CPU_ISSET(cpu, &mask) : std::cmp_less(cpu, usable_cpus())) cpus.push_back(cpu);
  }
  return cpus;
}

}  // namespace

std::uint64_t identify_visible_cards(const std::string& device_folder) {
  constexpr int kMostCards = 64;
  const char* named = std::getenv("CUDA_VISIBLE_DEVICES");
  std::string cards = named != nullptr ? named : "";
  for (int card = 0; card < kMostCards; ++card) {
    const std::string path = fmt::format("{}/nvidia{}", device_folder, card);
    cards += access(path.c_str(), R_OK | W_OK) == 0 ? '+' : '-';
  }
  return std::hash<std::string>()(cards);
}

Seat own_seat(int node) {
  const bool asks = std::getenv("OMP_NUM_THREADS") != nullptr;
  Seat seat{.node = node,
            .quota = base::read_group_limits().cpus.value_or(0),
            .visible_cards = identify_visible_cards(),
            .asked_threads = asks ? static_cast<unsigned>(omp_get_max_threads()) : 0,
            .pins_threads = omp_get_proc_bind() != omp_proc_bind_false};
  std::set<std::string> cores;
  for (const std::size_t cpu : allowed_cpus()) {
    if (cpu < seat.cpus.size()) seat.cpus.set(cpu);
    if (cores.size() < 2) cores.insert(core_of(cpu));
  }
  seat.bound_to_one_core =
      cores.size() == 1 && std::cmp_less(seat.cpus.count(), sysconf(_SC_NPROCESSORS_ONLN));
  return seat;
}

NodeShare share_node(std::span<const Seat> seats, int rank) {
  const Seat& own = seats[rank];
  NodeShare share{.ranks_on_node = 0, .card_sharers = 0};
  std::vector<unsigned> users(own.cpus.size());
  for (const Seat& seat : seats) {
    share.bound_ranks += seat.bound_to_one_core ? 1 : 0;
    if (seat.node != own.node) continue;
    ++share.ranks_on_node;
    for (std::size_t cpu = 0; cpu < users.size(); ++cpu) users[cpu] += seat.cpus[cpu] ? 1 : 0;
    if (&seat == &own) share.card_turn = share.card_sharers;
    share.card_sharers += seat.visible_cards == own.visible_cards ? 1 : 0;
  }
  double cpus = 1e-6;  // Thirds must add up to one.
  for (std::size_t cpu = 0; cpu < users.size(); ++cpu) cpus += own.cpus[cpu] ? 1.0 / users[cpu] : 0;
  share.threads = static_cast<unsigned>(cpus);
  if (own.quota > 0) share.threads = std::min(share.threads, own.quota / share.ranks_on_node);
  if (own.asked_threads > 0) share.threads = std::min<unsigned>(own.asked_threads, kMaxThreads);
  share.threads = std::max(share.threads, 1U);
  share.threads_collide =
      own.pins_threads && own.cpus.count() > 1 && cpus < static_cast<double>(own.cpus.count());
  return share;
}

std::vector<Gpu> NodeShare::own_cards(const std::vector<Gpu>& cards) const {
  std::vector<Gpu> own;
  if (cards.empty()) return own;
  for (std::size_t i = card_turn % cards.size(); i < cards.size(); i += card_sharers)
    own.push_back(cards[i]);
  return own;
}

}  // namespace wordwarp::sync
