#include "support/training.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "base/token_id.hpp"
#include "corpus/synthetic.hpp"
#include "train/model/huffman.hpp"
#include "train/options.hpp"

namespace wordwarp::test {
namespace {

using training::Weights;

std::vector<std::uint64_t> zipfian_counts(std::uint32_t words) {
  std::vector<std::uint64_t> counts;
  for (std::uint64_t rank = 1; rank <= words; ++rank) counts.push_back((10'000 / rank) + 50);
  return counts;
}

base::WordList spell(std::uint32_t count) {
  base::WordList words;
  for (std::uint32_t word = 0; word < count; ++word) words.push_back(std::to_string(word * word));
  return words;
}

/// Calls `visit(ours, theirs)` for each vector in an engine's weights and in the reference's.
template <typename Visit>
void for_each_vector(const MadeUpWords& made_up, const TrainOptions& options, Weights& weights,
                     reference::Network& network, const Visit& visit) {
  for (std::size_t row = 0; row < network.input.size(); ++row)
    visit(weights.input.row(row), std::span(network.input[row]));
  for (std::size_t i = 0; i < network.words.size(); ++i) {
    for (std::size_t block = 0; block < training::output_blocks(options); ++block) {
      const auto part_of = [&](reference::Row& row) {
        return std::span(row).subspan(block * options.dim, options.dim);
      };
      if (options.negative > 0)
        visit(made_up.layout.word_output(weights, i, block), part_of(network.words[i]));
      if (options.hierarchical_softmax)
        visit(made_up.layout.node_output(weights, i, block), part_of(network.nodes[i]));
    }
  }
}

/// The pieces and the tree are the library's, and have tests of their own.
reference::Network empty_network(const MadeUpWords& made_up, const TrainOptions& options) {
  const reference::Rows outputs(made_up.counts.size(),
                                reference::Row(training::output_blocks(options) * options.dim));
  reference::Network network{
      options.model,
      {},
      {},
      reference::Rows(made_up.layout.input_rows(), reference::Row(options.dim)),
      outputs,
      outputs};
  const training::WordLists pieces = made_up.layout.rows().pieces;
  const training::HuffmanTree tree(made_up.counts);
  for (std::uint32_t word = 0; word < made_up.counts.size(); ++word) {
    network.pieces.push_back(options.subwords
                                 ? reference::Words(pieces.of(word), pieces.of(word + 1))
                                 : reference::Words{word});
    network.paths.emplace_back();
    for (const auto& [node, label] : tree.path_to(word)) {
      if (options.hierarchical_softmax) network.paths.back().emplace_back(node, label);
    }
  }
  return network;
}

/// With the padding, which must stay zero. Only `first_share` of the first row's change counts.
void expect_same_changes(const base::Matrix& before, const base::Matrix& expected,
                         const base::Matrix& actual, double first_share, double tolerance) {
  const auto change_at = [&](std::size_t i) {
    return (expected.padded()[i] - before.padded()[i]) * (i < before.stride() ? first_share : 1);
  };
  double largest_change = 0;
  for (std::size_t i = 0; i < before.padded().size(); ++i)
    largest_change = std::max(largest_change, std::abs(change_at(i)));
  ASSERT_GT(largest_change, 1e-6);
  for (std::size_t i = 0; i < before.padded().size(); ++i) {
    constexpr double kRoundings = 4e-7;
    ASSERT_NEAR(actual.padded()[i] - before.padded()[i], change_at(i),
                (tolerance * largest_change) + (kRoundings * std::abs(before.padded()[i])))
        << "row " << i / before.stride() << ", column " << i % before.stride();
  }
}

}  // namespace

MadeUpWords::MadeUpWords(std::uint32_t count, const TrainOptions& options)
    : counts(zipfian_counts(count)),
      words(spell(count)),
      tables(counts, options),
      layout(words, tables, options) {}

std::vector<TrainOptions> algorithms() {
  std::vector<TrainOptions> all;
  for (const Model model : {Model::kSkipGram, Model::kCbow, Model::kCwindow, Model::kStructured}) {
    const TrainOptions plain{.model = model,
                             .window = 3,
                             .negative = 7,
                             .batching = Batching::kWindow,
                             .combine_windows = 4,
                             .combine_tokens = 70};
    all.emplace_back(plain).batching = Batching::kPool;
    if (model == Model::kCbow)
      all.emplace_back(TrainOptions(all.back())).hierarchical_softmax = true;
    if (model == Model::kSkipGram) {
      all.emplace_back(plain).batching = Batching::kTile;
      all.emplace_back(TrainOptions(all.back())).subwords = SubwordOptions{1, 3, 97};
    }
    all.push_back(plain);
    all.emplace_back(plain).subwords = SubwordOptions{1, 3, 97};
    all.emplace_back(plain).hierarchical_softmax = true;
    all.back().negative = 0;
    all.emplace_back(plain).hierarchical_softmax = true;
    all.back().subwords = SubwordOptions{2, 2, 1000};
    all.back().fixed_window = true;
    if (training::predicts_by_pairs(plain)) {
      all.emplace_back(plain).batching = Batching::kPair;
      all.emplace_back(TrainOptions(all.back())).hierarchical_softmax = true;
    }
    if (!has_position_blocks(plain)) all.emplace_back(plain).batching = Batching::kCombined;
  }
  return all;
}

std::string name_algorithm(const testing::TestParamInfo<TrainOptions>& options) {
  std::string name = training::describe_algorithm(options.param);
  std::ranges::replace_if(name, [](char letter) { return letter < 'a'; }, '_');
  return name;
}

StepTrial first_order_trial(TrainOptions options, int dim, std::size_t tokens) {
  options.dim = dim;
  options.sample = 1e-2;
  return {.options = options,
          .ids = random_ids(tokens, 60, 5),
          .alpha = tokens < 10 ? 2e-4 : 5e-5,
          .tolerance = 5e-3};
}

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
  const MadeUpWords made_up(words, options);
  reference::Network network = empty_network(made_up, options);
  const auto to_weights = [&] {
    Weights weights = made_up.layout.zero_weights();
    for_each_vector(
        made_up, options, weights, network, [](std::span<float> ours, std::span<double> theirs) {
          std::ranges::transform(theirs, ours.begin(),
                                 [](double value) { return static_cast<float>(value); });
        });
    return weights;
  };
  // Scores come out of order 1 at any dimension.
  std::mt19937 random(options.dim);
  std::normal_distribution<float> normal(0, std::pow(static_cast<float>(options.dim), -0.5F));
  Weights weights = made_up.layout.zero_weights();
  for_each_vector(made_up, options, weights, network,
                  [&](std::span<float> ours, std::span<double> theirs) {
                    const float shared = normal(random) / 2;
                    for (std::size_t j = 0; j < ours.size(); ++j)
                      theirs[j] = ours[j] = shared + normal(random);
                  });
  const Weights before = to_weights();

  const Context context{.threads = threads};
  const auto engine =
      make_engine({&options, &made_up.tables, &made_up.layout, &weights, ids.size(), &context});
  TrainOptions chosen = options;
  chosen.batching = engine->batching();
  const bool in_tiles = chosen.batching == Batching::kTile;

  constexpr std::uint64_t kKey = 77;
  const training::WindowSampler sampler = made_up.tables.sampler(kKey);
  training::Loss expected;
  for (const reference::Example& example : reference::form_examples(sampler, ids, chosen, origin)) {
    expected += {in_tiles ? 0 : network.train(example, alpha, inputs_at_once, outputs_at_once),
                 network.predictions(example)};
  }
  if (in_tiles) {
    const std::uint32_t set_size = training::negatives_per_tile(chosen);
    for (const auto& pair : reference::form_tile_pairs(sampler, ids, chosen, set_size, origin))
      expected.sum += network.train(pair, alpha);
  }
  const Weights after = to_weights();

  training::Loss loss;
  for (std::size_t first = 0; first < ids.size(); first += engine->batch_tokens()) {
    training::Batch batch = training::cut_batch(ids, first, engine->batch_tokens());
    batch.position += origin;
    batch.epoch_key = kKey;
    batch.alpha = alpha;
    loss += engine->train(batch);
  }
  loss += engine->drain();
  engine->store_weights();

  EXPECT_EQ(loss.predictions, expected.predictions);
  EXPECT_NEAR(loss.sum, expected.sum, tolerance * expected.sum);
  expect_same_changes(before.input, after.input, weights.input, first_input_share, tolerance);
  expect_same_changes(before.output, after.output, weights.output, first_output_share, tolerance);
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
