#include "stats/measures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace wordwarp::stats {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

double term_of(double observed, double expected) {
  return observed > 0 ? observed * std::log(observed / expected) : 0;
}

}  // namespace

double Keyness::signed_log_likelihood() const {
  const double share = (count + reference_count) / (tokens + reference_tokens);
  const double size =
      2 * (term_of(count, tokens * share) + term_of(reference_count, reference_tokens * share));
  return std::copysign(size, (count * reference_tokens) - (reference_count * tokens));
}

double Keyness::log_ratio() const {
  const auto or_half = [](double number) { return number > 0 ? number : 0.5; };
  const double ratio =
      std::log2((or_half(count) / tokens) / (or_half(reference_count) / reference_tokens));
  // The half that stands in for no count must not turn the ratio's sign, as it could in a small
  // corpus.
  if (count == 0) return std::min(ratio, 0.0);
  return reference_count == 0 ? std::max(ratio, 0.0) : ratio;
}

double Keyness::p() const { return std::erfc(std::sqrt(std::abs(signed_log_likelihood()) / 2)); }

double Keyness::simple_maths() const {
  return (per_million(count, tokens) + 1) / (per_million(reference_count, reference_tokens) + 1);
}

double Keyness::percent_difference() const {
  return 100 * (((count / tokens) / (reference_count / reference_tokens)) - 1);
}

void Spread::add_part(double share_of_hits, double share_of_corpus) {
  overlap_ += std::min(share_of_hits, share_of_corpus);
  const double density = share_of_hits / share_of_corpus;
  sum_ += density;
  sum_of_squares_ += density * density;
}

/// Half the sum of the differences of two distributions is what they do not have in common.
double Spread::dp() const { return sum_ > 0 ? std::max(0.0, 1 - overlap_) : kUndefined; }

double Spread::juilland_d(std::uint64_t parts) const {
  if (parts < 2 || sum_ == 0) return kUndefined;
  const auto n = static_cast<double>(parts);
  const double squared_variation = std::max(0.0, (n * sum_of_squares_ / (sum_ * sum_)) - 1);
  return 1 - std::sqrt(squared_variation / (n - 1));
}

}  // namespace wordwarp::stats
