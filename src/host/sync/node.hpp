#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "wordwarp/devices.hpp"

/// How the ranks on one node divide it.
namespace wordwarp::sync {

/// What the launcher gave a rank.
struct Seat {
  int node = 0;
  std::bitset<1024> cpus;
  /// Its control group's limit in CPUs, or 0.
  unsigned quota = 0;
  /// It has one core of a machine with more.
  bool bound_to_one_core = false;
  /// Ranks with the same value see the same cards.
  std::uint64_t visible_cards = 0;
};
Seat own_seat(int node);

struct NodeShare {
  unsigned ranks_on_node = 1;
  unsigned threads = 1;
  /// This rank's place among those that see the same cards, and their number.
  unsigned card_turn = 0;
  unsigned card_sharers = 1;
  /// In the whole job.
  unsigned bound_ranks = 0;

  /// Cards go round the ranks; if they are too few, ranks go round the cards.
  [[nodiscard]] std::vector<Gpu> own_cards(const std::vector<Gpu>& cards) const;
};
NodeShare share_node(std::span<const Seat> seats, int rank);

}  // namespace wordwarp::sync
