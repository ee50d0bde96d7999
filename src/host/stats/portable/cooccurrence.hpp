#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/portable.hpp"

namespace wordwarp::stats {

WORDWARP_PORTABLE std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

WORDWARP_PORTABLE double from_bits(std::uint64_t bits) {
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/// The natural logarithm of a positive number. The C library's and CUDA's differ in the last bit,
/// which could reorder two rows. With x = 2^e m and s = (m - 1)/(m + 1), it is
/// e ln 2 + 2(s + s^3/3 + s^5/5 + ...), and m is kept near 1 so that eleven terms are enough.
WORDWARP_PORTABLE double portable_log(double x) {
  constexpr std::uint64_t kRootOfHalf = 0x3FE6A09E667F3BCD;
  const std::int64_t exponent = static_cast<std::int64_t>(bits_of(x) - kRootOfHalf) >> 52;
  const double m = from_bits(bits_of(x) - (static_cast<std::uint64_t>(exponent) << 52));
  const double s = (m - 1) / (m + 1);
  double series = 0;
  for (int odd = 21; odd > 0; odd -= 2) series = (series * s * s) + (1.0 / odd);
  return (static_cast<double>(exponent) * 0.6931471805599453) + (2 * s * series);
}

/// A cell's part in a log-likelihood.
WORDWARP_PORTABLE double likelihood_of_cell(double observed, double expected) {
  return observed > 0 && expected > 0 ? observed * portable_log(observed / expected) : 0;
}

/// The measures of a collocate. docs/lists.md states them.
struct Cooccurrence {
  /// O and R: the collocate's tokens in the windows, and all tokens there.
  double observed;
  double in_windows;
  /// f1, f2 and N.
  double nodes;
  double frequency;
  double corpus;

  [[nodiscard]] WORDWARP_PORTABLE double expected() const {
    return in_windows * frequency / corpus;
  }
  [[nodiscard]] double mi() const { return std::log2(observed / expected()); }
  [[nodiscard]] double mi3() const {
    return std::log2(observed * observed * observed / expected());
  }
  [[nodiscard]] WORDWARP_PORTABLE double t() const {
    return (observed - expected()) / sqrt(observed);
  }
  [[nodiscard]] WORDWARP_PORTABLE double z() const {
    return (observed - expected()) / sqrt(expected());
  }
  [[nodiscard]] double log_dice() const {
    return 14 + std::log2(2 * observed / (nodes + frequency));
  }

  /// With the hits for R, a cell of the two-by-two table can fall below zero.
  [[nodiscard]] WORDWARP_PORTABLE bool has_possible_table() const {
    return observed <= in_windows && frequency - observed <= corpus - in_windows;
  }
  /// These three are NaN for an impossible table.
  [[nodiscard]] WORDWARP_PORTABLE double log_likelihood() const {
    if (!has_possible_table()) return NAN;
    const double outside = corpus - in_windows;
    const double others = corpus - frequency;
    return 2 * (likelihood_of_cell(observed, expected()) +
                likelihood_of_cell(in_windows - observed, in_windows * others / corpus) +
                likelihood_of_cell(frequency - observed, outside * frequency / corpus) +
                likelihood_of_cell(outside - (frequency - observed), outside * others / corpus));
  }
  [[nodiscard]] WORDWARP_PORTABLE double signed_log_likelihood() const {
    return observed < expected() ? -log_likelihood() : log_likelihood();
  }
  [[nodiscard]] WORDWARP_PORTABLE double delta_p() const {
    if (!has_possible_table()) return NAN;
    return (observed / in_windows) - ((frequency - observed) / (corpus - in_windows));
  }
};

}  // namespace wordwarp::stats
