#include <algorithm>
#include <cmath>

#include "base/context.hpp"
#include "text/tokens/normalize.hpp"
#include "text/tokens/tokenizer.hpp"
#include "vectors/caseless_index.hpp"
#include "vectors/correlation.hpp"
#include "vectors/cosines.hpp"
#include "vectors/sentence_pairs.hpp"
#include "wordwarp/evaluate.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp {
namespace {

struct ScoredPairs {
  std::vector<double> cosines;
  std::vector<double> ratings;
  SentenceScore counts;
};

class SentenceScorer {
 public:
  SentenceScorer(const Vectors& vectors, const EvaluationOptions& options)
      : vectors_(&vectors),
        options_(&options),
        index_(vectors, options.most_frequent),
        tokenizer_(options.sentences) {}

  ScoredPairs score(const std::string& path, const Context& context) {
    ScoredPairs scored;
    for (const vectors::RatedPair& pair :
         vectors::parse_sentence_pairs(read_text_file(path, context, options_->encoding), path)) {
      base::throw_if_cancelled(context);
      const std::vector<float> first = sum_of_words(pair.first, scored.counts);
      const std::vector<float> second = sum_of_words(pair.second, scored.counts);
      scored.cosines.push_back(vectors::cosine(first, second));
      scored.ratings.push_back(pair.rating);
      ++scored.counts.pairs;
      if (vectors::inverse_norm(first) == 0 || vectors::inverse_norm(second) == 0)
        ++scored.counts.empty_pairs;
    }
    return scored;
  }

 private:
  std::vector<float> sum_of_words(std::string_view sentence, SentenceScore& counts) {
    const text::Chunk chunk(sentence);
    std::vector<float> sum(vectors_->dim());
    for (const text::Token token : tokenizer_.split(chunk)) {
      const std::string word = text::normalize(token.in(chunk.text()), options_->sentences);
      if (word.empty()) continue;
      std::optional<std::size_t> id = vectors_->find(word);
      if (!id || *id >= index_.rows()) id = index_.find(word);
      ++(id ? counts.known_tokens : counts.unknown_tokens);
      if (id) std::ranges::transform(sum, vectors_->row(*id), sum.begin(), std::plus());
    }
    return sum;
  }

  const Vectors* vectors_;
  const EvaluationOptions* options_;
  vectors::CaselessIndex index_;
  text::Tokenizer tokenizer_;
};

}  // namespace

SentenceScore score_assin(const Vectors& vectors, const std::string& train_path,
                          const std::string& test_path, const EvaluationOptions& options,
                          const Context& context) {
  SentenceScorer scorer(vectors, options);
  const ScoredPairs train = scorer.score(train_path, context);
  const vectors::Line line = vectors::fit_line(train.cosines, train.ratings);
  ScoredPairs test = scorer.score(test_path, context);
  SentenceScore score = test.counts;
  for (std::size_t i = 0; i < score.pairs; ++i) {
    double& prediction = test.cosines[i] = (line.slope * test.cosines[i]) + line.intercept;
    score.mse += std::pow(prediction - test.ratings[i], 2) / static_cast<double>(score.pairs);
  }
  score.pearson = vectors::pearson(test.cosines, test.ratings);
  return score;
}

}  // namespace wordwarp
