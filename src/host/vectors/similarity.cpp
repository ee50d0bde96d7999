#include <algorithm>
#include <cmath>
#include <vector>

#include "text/decode.hpp"
#include "vectors/caseless_index.hpp"
#include "vectors/cosines.hpp"
#include "vectors/test_sets.hpp"
#include "wordwarp/evaluate.hpp"

namespace wordwarp {
namespace {

/// Each value's rank less the mean rank; equal values share theirs.
std::vector<double> centred_ranks(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) - (sorted.end() - end)) / 2);
  }
  return ranks;
}

std::optional<double> spearman(const std::vector<double>& a, const std::vector<double>& b) {
  const std::vector<double> x = centred_ranks(a);
  const std::vector<double> y = centred_ranks(b);
  double xy = 0;
  double xx = 0;
  double yy = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    xy += x[i] * y[i];
    xx += x[i] * x[i];
    yy += y[i] * y[i];
  }
  if (xx == 0 || yy == 0) return std::nullopt;
  return xy / std::sqrt(xx * yy);
}

}  // namespace

SimilarityScore score_similarity(const Vectors& vectors, const std::string& path,
                                 const EvaluationOptions& options, const Context& context) {
  const std::vector<vectors::RatedPair> pairs = vectors::parse_rated_pairs(
      text::read_text_file(path, context, options.encoding), path, context);
  const vectors::CaselessIndex index(vectors, options.most_frequent);
  std::vector<double> ratings;
  std::vector<double> cosines;
  for (const vectors::RatedPair& pair : pairs) {
    const std::optional<std::size_t> first = index.find(pair.first);
    const std::optional<std::size_t> second = index.find(pair.second);
    if (!first || !second) continue;
    ratings.push_back(pair.rating);
    cosines.push_back(vectors::cosine(vectors.row(*first), vectors.row(*second)));
  }
  return {spearman(ratings, cosines), ratings.size(), pairs.size() - ratings.size()};
}

}  // namespace wordwarp
