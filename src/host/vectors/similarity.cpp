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
  const vectors::CaselessIndex index(vectors, options.most_frequent, options.case_sensitive);
  std::vector<double> ratings;
  std::vector<double> cosines;
  std::size_t skipped = 0;
  for (const vectors::RatedPair& pair : pairs) {
    const std::optional<std::size_t> first = index.find(pair.first);
    const std::optional<std::size_t> second = index.find(pair.second);
    skipped += first && second ? 0 : 1;
    if (!(first && second) && !options.scores_unknown) continue;
    ratings.push_back(pair.rating);
    cosines.push_back(first && second ? vectors::cosine(vectors.row(*first), vectors.row(*second))
                                      : 0);
  }
  return {vectors::spearman(ratings, cosines), ratings.size(), skipped,
          vectors::pearson(ratings, cosines)};
}

}  // namespace wordwarp
