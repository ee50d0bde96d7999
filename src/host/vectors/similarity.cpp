#include <vector>

#include "vectors/caseless_index.hpp"
#include "vectors/correlation.hpp"
#include "vectors/cosines.hpp"
#include "vectors/test_sets.hpp"
#include "wordwarp/evaluate.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp {

SimilarityScore score_similarity(const Vectors& vectors, const std::string& path,
                                 const EvaluationOptions& options, const Context& context) {
  const std::vector<vectors::RatedPair> pairs =
      vectors::parse_rated_pairs(read_text_file(path, context, options.encoding), path, context);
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
  return {vectors::spearman(ratings, cosines), ratings.size(), pairs.size() - ratings.size(),
          vectors::pearson(ratings, cosines)};
}

}  // namespace wordwarp
