#include "tune/regression.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/random.hpp"

namespace wordwarp::tuning {

Regression::Regression(std::span<const Example> examples, std::size_t hidden_units)
    : units_(hidden_units), means_(examples[0].features.size()), scales_(means_.size()) {
  const auto count = static_cast<double>(examples.size());
  for (const Example& example : examples) {
    mean_value_ += example.value / count;
    for (std::size_t i = 0; i < means_.size(); ++i) means_[i] += example.features[i] / count;
  }
  for (std::size_t i = 0; i < means_.size(); ++i) {
    double variance = 0;
    for (const Example& example : examples)
      variance += std::pow(example.features[i] - means_[i], 2) / count;
    scales_[i] = variance > 1e-12 ? 1 / std::sqrt(variance) : 0;
  }
  const std::size_t width = means_.size() + 1;
  weights_.resize(((units_ + 1) * width) + units_);
  for (std::size_t i = width; i < (units_ + 1) * width; ++i)
    weights_[i] = 0.5 * base::signed_unit(base::random_bits(1, i));
  fit(examples);
}

std::vector<double> Regression::inputs_of(std::span<const double> features) const {
  std::vector<double> inputs(means_.size() + 1, 1);
  for (std::size_t i = 0; i < means_.size(); ++i)
    inputs[i] = (features[i] - means_[i]) * scales_[i];
  return inputs;
}

double Regression::forward(std::span<const double> inputs, std::span<double> hidden) const {
  const auto sum_for = [&](std::size_t row) {
    return std::inner_product(inputs.begin(), inputs.end(), &weights_[row * inputs.size()], 0.0);
  };
  double value = mean_value_ + sum_for(0);
  for (std::size_t unit = 0; unit < units_; ++unit) {
    hidden[unit] = std::tanh(sum_for(unit + 1));
    value += weights_[((units_ + 1) * inputs.size()) + unit] * hidden[unit];
  }
  return value;
}

double Regression::predict(std::span<const double> features) const {
  std::vector<double> hidden(units_);
  return forward(inputs_of(features), hidden);
}

/// Fits by Adam on Huber's loss, so that a trial which another process disturbed counts for less.
void Regression::fit(std::span<const Example> examples) {
  constexpr int kSteps = 1500;
  constexpr double kUsualError = 0.1;
  constexpr double kDecay = 0.12;
  const std::size_t width = means_.size() + 1;
  const std::size_t outputs = (units_ + 1) * width;
  std::vector<std::vector<double>> inputs;
  for (const Example& example : examples) inputs.push_back(inputs_of(example.features));
  std::vector<double> hidden(units_);
  std::vector<double> gradient(weights_.size());
  std::vector<double> mean(weights_.size());
  std::vector<double> square(weights_.size());
  for (int step = 1; step <= kSteps; ++step) {
    for (std::size_t i = 0; i < weights_.size(); ++i)
      gradient[i] = (i < width ? kDecay / 10 : kDecay) * weights_[i];
    for (std::size_t at = 0; at < examples.size(); ++at) {
      const double error =
          std::clamp(forward(inputs[at], hidden) - examples[at].value, -kUsualError, kUsualError);
      for (std::size_t i = 0; i < width; ++i) gradient[i] += error * inputs[at][i];
      for (std::size_t unit = 0; unit < units_; ++unit) {
        gradient[outputs + unit] += error * hidden[unit];
        const double inner = error * weights_[outputs + unit] * (1 - (hidden[unit] * hidden[unit]));
        for (std::size_t i = 0; i < width; ++i)
          gradient[((unit + 1) * width) + i] += inner * inputs[at][i];
      }
    }
    const double rate = 0.03 * (1 - (step / (kSteps + 1.0))) * std::sqrt(1 - std::pow(0.99, step));
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      mean[i] += 0.1 * (gradient[i] - mean[i]);
      square[i] += 0.01 * ((gradient[i] * gradient[i]) - square[i]);
      weights_[i] -= rate * mean[i] / (std::sqrt(square[i]) + 1e-8);
    }
  }
}

double held_out_error(std::span<const Example> examples, std::size_t hidden_units) {
  constexpr std::size_t kFolds = 10;
  std::map<std::vector<double>, std::size_t> folds;
  for (const Example& example : examples) folds.emplace(example.features, folds.size() % kFolds);
  std::vector<double> errors;
  for (std::size_t fold = 0; fold < std::min(kFolds, folds.size()); ++fold) {
    std::vector<Example> seen;
    std::vector<Example> unseen;
    for (const Example& example : examples)
      (folds[example.features] == fold ? unseen : seen).push_back(example);
    const Regression fitted(seen, hidden_units);
    for (const Example& example : unseen)
      errors.push_back(std::abs(std::expm1(fitted.predict(example.features) - example.value)));
  }
  std::ranges::sort(errors);
  return std::midpoint(errors[(errors.size() - 1) / 2], errors[errors.size() / 2]);
}

}  // namespace wordwarp::tuning
