#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "wordwarp/devices.hpp"

/// How the ranks on one host, which MPI calls a node, divide its CPUs and cards.
namespace wordwarp::sync {

/// What the launcher gave a rank.
struct Seat {
  int node = 0;
  std::bitset<1024> cpus;
  /// Its control group's limit in CPUs, or 0.
  unsigned quota = 0;
  /// Whether the rank has just one core of a host that has more.
  bool bound_to_one_core = false;
  /// Ranks with the same value see the same cards.
  std::uint64_t visible_cards = 0;
  /// From OMP_NUM_THREADS, or 0.
  unsigned asked_threads = 0;
  /// OpenMP pins each thread to one of the CPUs.
  bool pins_threads = false;
};
Seat own_seat(int node);

/// CUDA numbers the cards that a process may open, and Slurm's control groups let each task open
/// other ones. So the same CUDA_VISIBLE_DEVICES means the same cards only with the same files.
std::uint64_t identify_visible_cards(const std::string& device_folder = "/dev");

struct NodeShare {
  unsigned ranks_on_node = 1;
  unsigned threads = 1;
  /// This rank's place among those that see the same cards, and their number.
  unsigned card_turn = 0;
  unsigned card_sharers = 1;
  /// How many ranks of the whole job are bound to one core.
  unsigned bound_ranks = 0;
  /// Whether this rank's threads are pinned to CPUs that it shares with another rank.
  bool threads_collide = false;

  /// Deals the cards out to the ranks in turn. If there are too few, several ranks share a card.
  [[nodiscard]] std::vector<Gpu> own_cards(const std::vector<Gpu>& cards) const;
};
NodeShare share_node(std::span<const Seat> seats, int rank);

}  // namespace wordwarp::sync
