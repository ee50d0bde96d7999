#pragma once

#include <cstddef>
#include <initializer_list>
#include <random>

namespace wordwarp::test {

class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}
  std::size_t below(std::size_t bound) { return random_() % bound; }
  /// The first are the likeliest.
  template <typename T>
  T among(std::initializer_list<T> choices) {
    return std::data(choices)[below(1 + below(choices.size()))];
  }

 private:
  std::mt19937 random_;
};

}  // namespace wordwarp::test
