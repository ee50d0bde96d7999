#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include "base/stretch.hpp"

namespace wordwarp::base {

/// Hands out the numbers below `count` so that workers stay far apart: each goes through a stretch
/// of its own, and then helps with the others'.
class Stripes {
 public:
  Stripes(std::size_t count, std::size_t workers) : count_(count), taken_(workers) {}

  /// Returns a number that has not been handed out yet. It must be called no more than `count`
  /// times in all, from any threads.
  std::size_t take(std::size_t worker) {
    for (std::size_t number = worker;; number = (number + 1) % taken_.size()) {
      const Stretch stripe = Stretch{0, count_}.part(number, taken_.size());
      const std::size_t place = taken_[number]++;
      if (place < stripe.size()) return stripe.begin + place;
    }
  }

 private:
  std::size_t count_;
  std::vector<std::atomic<std::size_t>> taken_;
};

}  // namespace wordwarp::base
