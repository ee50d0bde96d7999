#include "support/training.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "base/token_id.hpp"
#include "corpus/synthetic.hpp"

namespace wordwarp::test {
namespace {

/// Scores come out of order 1 at any dimension.
reference::Rows fill_randomly(base::Matrix& matrix, std::mt19937& random) {
  std::normal_distribution<float> normal(0, std::pow(static_cast<float>(matrix.columns()), -0.5F));
  reference::Rows rows;
  for (std::size_t word = 0; word < matrix.rows(); ++word) {
    const float shared = normal(random) / 2;
    for (float& value : matrix.row(word)) value = shared + normal(random);
    rows.emplace_back(matrix.row(word).begin(), matrix.row(word).end());
  }
  return rows;
}

void expect_rows(const base::Matrix& actual, const reference::Rows& before,
                 reference::Rows expected, double first_share, double tolerance) {
  double largest_change = 0;
  for (std::size_t word = 0; word < before.size(); ++word) {
    for (std::size_t j = 0; j < actual.columns(); ++j) {
      const double change = (expected[word][j] - before[word][j]) * (word == 0 ? first_share : 1);
      expected[word][j] = before[word][j] + change;
      largest_change = std::max(largest_change, std::abs(change));
    }
    expected[word].resize(actual.stride());  // The padding must stay zero.
  }
  ASSERT_GT(largest_change, 1e-5);
  for (std::size_t word = 0; word < before.size(); ++word) {
    for (std::size_t j = 0; j < actual.stride(); ++j) {
      ASSERT_NEAR(actual.padded()[(word * actual.stride()) + j], expected[word][j],
                  tolerance * largest_change)
          << "word " << word << ", column " << j;
    }
  }
}

}  // namespace

std::vector<std::uint32_t> random_ids(std::size_t tokens, std::uint32_t words, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::uint32_t> ids(tokens);
  const std::size_t mean_sentence = 2 + (random() % 60);
  for (std::uint32_t& id : ids) {
    id = static_cast<std::uint32_t>(random() % (1 + (random() % words)));
    if (random() % mean_sentence == 0) id |= base::kSentenceStart;
  }
  return ids;
}

void StepTrial::expect_agreement(const training::EngineFactory& make_engine) const {
  std::vector<std::uint64_t> counts;
  for (std::uint64_t rank = 1; rank <= words; ++rank) counts.push_back((10'000 / rank) + 50);
  const training::SamplingTables tables(counts, options);
  training::Weights weights{base::Matrix(words, options.dim), base::Matrix(words, options.dim)};
  std::mt19937 random(options.dim);
  const reference::Model before{options.model == Model::kCbow, fill_randomly(weights.input, random),
                                fill_randomly(weights.output, random)};

  constexpr std::uint64_t kKey = 77;
  reference::Model model = before;
  training::Loss expected;
  for (const reference::Example& example : reference::form_examples(tables.sampler(kKey), ids)) {
    expected += {model.train(example, alpha, inputs_at_once, outputs_at_once),
                 model.cbow ? 1 : example.context.size()};
  }

  const Context context{.threads = threads};
  const auto engine = make_engine({&options, &tables, &weights, ids.size(), &context});
  training::Loss loss;
  for (std::size_t first = 0; first < ids.size(); first += engine->batch_tokens()) {
    training::Batch batch = training::cut_batch(ids, first, engine->batch_tokens());
    batch.epoch_key = kKey;
    batch.alpha = alpha;
    loss += engine->train(batch);
  }
  loss += engine->drain();
  engine->store_weights();

  EXPECT_EQ(loss.predictions, expected.predictions);
  EXPECT_NEAR(loss.sum, expected.sum, tolerance * expected.sum);
  expect_rows(weights.input, before.input, model.input, first_input_share, tolerance);
  expect_rows(weights.output, before.output, model.output, first_output_share, tolerance);
}

double topic_purity(const Vectors& vectors, std::size_t commonest) {
  const auto topic = [&](std::size_t id) {
    return std::stoul(std::string(vectors.word(id).substr(1))) % corpus::kSyntheticTopics;
  };
  double same = 0;
  for (std::size_t id = 0; id < commonest; ++id) {
    same += topic(vectors.nearest(id, 1)[0].id) == topic(id) ? 1 : 0;
  }
  return same / static_cast<double>(commonest);
}

}  // namespace wordwarp::test
