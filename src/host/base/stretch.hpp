#pragma once

#include <algorithm>
#include <cstdint>

namespace wordwarp::base {

/// Places in a sequence, from `begin` up to `end`.
struct Stretch {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - begin; }
  /// This stretch, clamped to `other`.
  [[nodiscard]] Stretch within(const Stretch& other) const {
    return {std::clamp(begin, other.begin, other.end), std::clamp(end, other.begin, other.end)};
  }
  /// Divides the stretch into `parts` whose sizes differ by one at most, and returns part `number`.
  [[nodiscard]] Stretch part(std::uint64_t number, std::uint64_t parts) const {
    const auto start_of = [&](std::uint64_t i) {
      return begin + (size() / parts * i) + (size() % parts * i / parts);
    };
    return {start_of(number), start_of(number + 1)};
  }
  bool operator==(const Stretch&) const = default;
};

}  // namespace wordwarp::base
