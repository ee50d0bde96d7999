#include "sync/node.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>
#include <string>

#include "base/machine.hpp"
#include "wordwarp/machine.hpp"

namespace wordwarp::sync {
namespace {

/// The same for the hardware threads of one core.
std::string core_of(std::size_t cpu) {
  std::ifstream siblings(
      fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu));
  std::string list;
  return siblings >> list ? list : std::to_string(cpu);
}

}  // namespace

Seat own_seat(int node) {
  const char* cards = std::getenv("CUDA_VISIBLE_DEVICES");
  Seat seat{.node = node,
            .quota = base::read_group_limits().cpus.value_or(0),
            .visible_cards = std::hash<std::string_view>()(cards != nullptr ? cards : "")};
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
    for (unsigned cpu = 0; cpu < std::min<std::size_t>(usable_cpus(), seat.cpus.size()); ++cpu)
      seat.cpus.set(cpu);
    return seat;
  }
  std::set<std::string> cores;
  for (std::size_t cpu = 0; cpu < seat.cpus.size(); ++cpu) {
    seat.cpus[cpu] = CPU_ISSET(cpu, &allowed);
    if (seat.cpus[cpu] && cores.size() < 2) cores.insert(core_of(cpu));
  }
  seat.bound_to_one_core = cores.size() == 1 && CPU_COUNT(&allowed) < sysconf(_SC_NPROCESSORS_ONLN);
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
  share.threads = std::max(share.threads, 1U);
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
