#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sync/transfers.hpp"

namespace wordwarp::sync {

/// A sum of floats over all ranks, in place. Each rank gets one slice of everybody's values, adds
/// them up, and sends the result to all. So each sends less than twice its values, in two trips
/// however many ranks there are, and all end with the same bits. MPI's own background sum goes
/// through a tree, whose root sends the values once for every level.
class Sum {
 public:
  Sum(Transfers& transfers, Transport::Place place) : transfers_(&transfers), place_(place) {}

  /// The previous sum must be done.
  void start(std::shared_ptr<std::vector<float>> values);
  /// Goes on to the second trip, once the first has ended.
  void advance();
  [[nodiscard]] bool is_done() const { return !is_collecting_ && transfers_->are_done(tickets_); }

 private:
  [[nodiscard]] std::span<float> slice_of(int rank) const;
  [[nodiscard]] std::span<float> addends_from(int step) const;
  /// Each rank starts with its next neighbour, so that they do not all turn to the same one.
  [[nodiscard]] int rank_at(int step) const { return (place_.rank + step) % place_.size; }

  Transfers* transfers_;
  Transport::Place place_;
  std::shared_ptr<std::vector<float>> values_;
  std::shared_ptr<std::vector<float>> addends_ = std::make_shared<std::vector<float>>();
  Transfers::Tickets tickets_;
  bool is_collecting_ = false;
};

}  // namespace wordwarp::sync
