#include "reference/trainer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace wordwarp::reference {
namespace {

double sigmoid(double score) { return 1 / (1 + std::exp(-score)); }

double dot(const Row& a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add(std::span<double> to, std::span<const double> from, double scale) {
  for (std::size_t j = 0; j < to.size(); ++j) to[j] += scale * from[j];
}

Row vector_of(const Network& network, std::uint32_t word) {
  Row mean(network.input[0].size());
  for (const std::uint32_t row : network.pieces[word])
    add(mean, network.input[row], 1.0 / static_cast<double>(network.pieces[word].size()));
  return mean;
}

struct Target {
  std::span<double> values;
  bool label;
};

std::vector<Target> targets_of(Network& network, const Example& example, std::size_t pair) {
  std::vector<Target> targets;
  for (const std::uint32_t word : example.candidates[pair % example.candidates.size()])
    targets.push_back(
        {network.words[word], example.is_pooled ? targets.empty() : word == example.centre});
  for (const auto& [node, label] : network.paths[example.centre])
    targets.push_back({network.nodes[node], label});
  if (network.model != Model::kStructured) return targets;
  const std::size_t dim = network.input[0].size();
  for (Target& target : targets)
    target.values = target.values.subspan(example.places[pair] * dim, dim);
  return targets;
}

/// What the context makes of itself to predict with: for each of its words, or once for all.
Rows predictors_of(const Network& network, const Example& example) {
  const std::size_t dim = network.input[0].size();
  Rows each;
  Row mean(dim);
  Row side_by_side(network.words[0].size());
  for (std::size_t c = 0; c < example.context.size(); ++c) {
    each.push_back(vector_of(network, example.context[c]));
    add(mean, each[c], 1.0 / static_cast<double>(example.context.size()));
    if (network.model == Model::kCwindow)
      std::ranges::copy(each[c], &side_by_side[example.places[c] * dim]);
  }
  if (network.model == Model::kCbow) return {mean};
  return network.model == Model::kCwindow ? Rows{side_by_side} : each;
}

/// One step for a block.
double step(std::span<Row* const> inputs, Rows& outputs, std::span<const Target> targets,
            double alpha) {
  Rows old_inputs;
  for (const Row* input : inputs) old_inputs.push_back(*input);
  const Rows old_outputs = outputs;
  double loss = 0;
  for (std::size_t c = 0; c < inputs.size(); ++c) {
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      const double predicted = sigmoid(dot(old_inputs[c], old_outputs[k]));
      const double gradient = alpha * ((targets[k].label ? 1 : 0) - predicted);
      loss -= std::log(targets[k].label ? predicted : 1 - predicted);
      add(*inputs[c], old_outputs[k], gradient);
      add(outputs[k], old_inputs[c], gradient);
    }
  }
  return loss;
}

double steps_in_blocks(std::span<Row* const> inputs, std::span<const Target> targets, double alpha,
                       std::size_t inputs_at_once, std::size_t outputs_at_once) {
  double loss = 0;
  for (std::size_t first = 0; first < targets.size(); first += outputs_at_once) {
    const auto some = targets.subspan(first, std::min(outputs_at_once, targets.size() - first));
    Rows held;
    for (const Target& target : some) held.emplace_back(target.values.begin(), target.values.end());
    const Rows held_before = held;
    for (std::size_t c = 0; c < inputs.size(); c += inputs_at_once) {
      loss +=
          step(inputs.subspan(c, std::min(inputs_at_once, inputs.size() - c)), held, some, alpha);
    }
    for (std::size_t k = 0; k < some.size(); ++k) {
      add(held[k], held_before[k], -1);
      add(some[k].values, held[k], 1);
    }
  }
  return loss;
}

}  // namespace

std::size_t Network::predictions(const Example& example) const {
  return predictors_of(*this, example).size();
}

double Network::loss(const Example& example) const {
  Network copy = *this;
  const Rows predictors = predictors_of(copy, example);
  double sum = 0;
  for (std::size_t c = 0; c < predictors.size(); ++c) {
    for (const auto& [values, label] : targets_of(copy, example, c))
      sum -= std::log(sigmoid((label ? 1 : -1) * dot(predictors[c], values)));
  }
  return sum;
}

double Network::train(const Example& example, double alpha, std::size_t inputs_at_once,
                      std::size_t outputs_at_once) {
  const bool by_pairs = model == Model::kSkipGram || model == Model::kStructured;
  const Rows before = predictors_of(*this, example);
  Rows predictors = before;
  std::vector<Row*> inputs;
  for (std::size_t c = 0; c < predictors.size(); ++c) {
    const Words& rows = pieces[example.context[c]];
    inputs.push_back(by_pairs && rows.size() == 1 ? &input[rows[0]] : &predictors[c]);
  }

  const std::size_t together =
      model == Model::kStructured || example.candidates.size() > 1 ? 1 : inputs.size();
  double sum = 0;
  for (std::size_t c = 0; c < inputs.size(); c += together) {
    sum += steps_in_blocks(std::span(inputs).subspan(c, together), targets_of(*this, example, c),
                           alpha, inputs_at_once, outputs_at_once);
  }
  // Each row of a mean gets the mean's whole change, as in word2vec and fastText.
  for (std::size_t c = 0; c < predictors.size(); ++c) add(predictors[c], before[c], -1);
  for (std::size_t c = 0; c < example.context.size(); ++c) {
    const std::size_t column = model == Model::kCwindow ? example.places[c] * input[0].size() : 0;
    for (const std::uint32_t row : pieces[example.context[c]])
      add(input[row], std::span(predictors[by_pairs ? c : 0]).subspan(column), 1);
  }
  return sum;
}

double Network::train(const WeightedPair& pair, double alpha) {
  const Row mean = vector_of(*this, pair.input);
  const Row target = words[pair.target];
  const double right = sigmoid((pair.weight < 0 ? -1 : 1) * dot(mean, target));
  const double gradient = alpha * pair.weight * (1 - right);
  for (const std::uint32_t row : pieces[pair.input]) add(input[row], target, gradient);
  add(words[pair.target], mean, gradient);
  return -std::abs(pair.weight) * std::log(right);
}

}  // namespace wordwarp::reference
