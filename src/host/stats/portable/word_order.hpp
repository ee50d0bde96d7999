#pragma once

#include <cstdint>
#include <cstring>

#include "stats/portable/cooccurrence.hpp"

/// The order of a list of words. The CPU and a GPU must agree on it to the last bit, so it uses
/// only the operations that IEEE 754 defines exactly, and is compiled without fused multiply-adds.
namespace wordwarp::stats {

/// One value for each column of a list of collocates, in order. A frequency list has the first
/// four.
enum class WordOrder : std::uint8_t {
  kAlphabet,
  kCount,
  kPerMillion,
  kDocuments,
  kFrequency,
  kExpected,
  kMi,
  kMi3,
  kT,
  kZ,
  kLogLikelihood,
  kLogDice,
  kDeltaP,
  kSignedLogLikelihood,
};

/// A number that rises with the column's value. For a logarithm, its argument serves.
WORDWARP_PORTABLE double sort_value(WordOrder order, const Cooccurrence& pair, double documents) {
  switch (order) {
    case WordOrder::kAlphabet:
      return 0;
    case WordOrder::kDocuments:
      return documents;
    case WordOrder::kFrequency:
    case WordOrder::kExpected:
      return pair.frequency;
    case WordOrder::kMi:
      return pair.observed / pair.frequency;
    case WordOrder::kMi3:
      return pair.observed * pair.observed * pair.observed / pair.frequency;
    case WordOrder::kT:
      return pair.t();
    case WordOrder::kZ:
      return pair.z();
    case WordOrder::kLogLikelihood:
    case WordOrder::kSignedLogLikelihood:
      return pair.signed_log_likelihood();
    case WordOrder::kLogDice:
      return pair.observed / (pair.nodes + pair.frequency);
    case WordOrder::kDeltaP:
      return pair.delta_p();
    default:
      return pair.observed;
  }
}

/// An integer that rises as the value falls. NaN gets the highest.
WORDWARP_PORTABLE std::uint64_t descending_key(double value) {
  if (!(value <= 0 || value > 0)) return ~std::uint64_t{0};
  const std::uint64_t bits = bits_of(value == 0 ? 0.0 : value);
  return value < 0 ? bits : ~bits & (~std::uint64_t{0} >> 1);
}

}  // namespace wordwarp::stats
