#include "reference/trainer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace wordwarp::reference {
namespace {

using Row = std::vector<double>;

double sigmoid_of_dot(const Row& a, const Row& b) {
  return 1 / (1 + std::exp(-std::inner_product(a.begin(), a.end(), b.begin(), 0.0)));
}

void add(Row& to, const Row& from, double scale) {
  for (std::size_t j = 0; j < to.size(); ++j) to[j] += scale * from[j];
}

Row mean_of(const Rows& rows, const std::vector<std::uint32_t>& words) {
  Row mean(rows[0].size());
  for (const std::uint32_t word : words)
    add(mean, rows[word], 1.0 / static_cast<double>(words.size()));
  return mean;
}

/// One step for a block. Only its first output can be the true word.
double step(std::span<Row* const> inputs, Rows& outputs, bool first_is_true, double alpha) {
  Rows old_inputs;
  for (const Row* input : inputs) old_inputs.push_back(*input);
  const Rows old_outputs = outputs;
  double loss = 0;
  for (std::size_t c = 0; c < inputs.size(); ++c) {
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      const double label = first_is_true && k == 0 ? 1 : 0;
      const double predicted = sigmoid_of_dot(old_inputs[c], old_outputs[k]);
      loss -= std::log(label == 1 ? predicted : 1 - predicted);
      add(*inputs[c], old_outputs[k], alpha * (label - predicted));
      add(outputs[k], old_inputs[c], alpha * (label - predicted));
    }
  }
  return loss;
}

}  // namespace

std::vector<Example> form_examples(const base::WindowSampler& sampler,
                                   std::span<const std::uint32_t> ids) {
  const auto word_at = [&](std::size_t at) { return ids[at] & 0x7FFFFFFFU; };
  std::vector<std::vector<std::size_t>> sentences(1);
  for (std::size_t at = 0; at < ids.size(); ++at) {
    if (ids[at] != word_at(at)) sentences.emplace_back();
    if (sampler.keeps(word_at(at), sampler.draws_at(at))) sentences.back().push_back(at);
  }
  std::vector<Example> examples;
  for (const std::vector<std::size_t>& kept : sentences) {
    for (std::size_t centre = 0; centre < kept.size(); ++centre) {
      const std::uint64_t draws = sampler.draws_at(kept[centre]);
      Example example{.outputs = {word_at(kept[centre])}};
      for (std::size_t other = 0; other < kept.size(); ++other) {
        const std::size_t distance = std::max(other, centre) - std::min(other, centre);
        if (distance > 0 && distance <= sampler.radius(draws)) {
          example.context.push_back(word_at(kept[other]));
        }
      }
      for (std::uint32_t i = 0; i < sampler.negatives; ++i) {
        example.outputs.push_back(sampler.negative(draws, i, example.outputs[0]));
      }
      if (!example.context.empty()) examples.push_back(example);
    }
  }
  return examples;
}

double Model::loss(const Example& example) const {
  Rows predictors;
  for (const std::uint32_t word : example.context) predictors.push_back(input[word]);
  if (cbow) predictors = {mean_of(input, example.context)};
  double sum = 0;
  for (const Row& predictor : predictors) {
    sum -= std::log(sigmoid_of_dot(predictor, output[example.outputs[0]]));
    for (std::size_t k = 1; k < example.outputs.size(); ++k) {
      sum -= std::log(1 - sigmoid_of_dot(predictor, output[example.outputs[k]]));
    }
  }
  return sum;
}

double Model::train(const Example& example, double alpha, std::size_t inputs_at_once,
                    std::size_t outputs_at_once) {
  const Row mean_before = mean_of(input, example.context);
  Row mean = mean_before;
  std::vector<Row*> inputs;
  inputs.reserve(example.context.size());
  for (const std::uint32_t word : example.context) inputs.push_back(&input[word]);
  if (cbow) inputs = {&mean};

  double sum = 0;
  for (std::size_t first = 0; first < example.outputs.size(); first += outputs_at_once) {
    const std::size_t count = std::min(outputs_at_once, example.outputs.size() - first);
    Rows held;
    for (std::size_t k = 0; k < count; ++k) held.push_back(output[example.outputs[first + k]]);
    const Rows held_before = held;
    for (std::size_t c = 0; c < inputs.size(); c += inputs_at_once) {
      const auto block = std::span(inputs).subspan(c, std::min(inputs_at_once, inputs.size() - c));
      sum += step(block, held, first == 0, alpha);
    }
    for (std::size_t k = 0; k < count; ++k) {
      add(held[k], held_before[k], -1);
      add(output[example.outputs[first + k]], held[k], 1);
    }
  }
  add(mean, mean_before, -1);  // Zero for skip-gram.
  for (const std::uint32_t word : example.context) add(input[word], mean, 1);
  return sum;
}

}  // namespace wordwarp::reference
