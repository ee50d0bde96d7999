#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace wordwarp::tuning {

struct Example {
  std::vector<double> features;
  double value = 0;
};

/// A perceptron with one hidden layer of tanh units, beside a linear path. Weight decay pulls it
/// towards the linear fit, so few examples do no harm. With no hidden units it is that fit.
class Regression {
 public:
  static constexpr std::size_t kUsualUnits = 12;

  Regression(std::span<const Example> examples, std::size_t hidden_units);

  [[nodiscard]] double predict(std::span<const double> features) const;

 private:
  /// Returns the standardised features, followed by a 1 for the bias.
  [[nodiscard]] std::vector<double> inputs_of(std::span<const double> features) const;
  /// Leaves the units' outputs in `hidden`.
  [[nodiscard]] double forward(std::span<const double> inputs, std::span<double> hidden) const;
  void fit(std::span<const Example> examples);

  std::size_t units_;
  std::vector<double> means_;
  std::vector<double> scales_;
  double mean_value_ = 0;
  /// The weights of the linear path, then those into each unit, and then those out of the units.
  std::vector<double> weights_;
};

/// For values that are logarithms: the median of |predicted / actual - 1|, each example being
/// predicted by a fit that has seen none with its features. At least two examples must differ in
/// their features.
double held_out_error(std::span<const Example> examples, std::size_t hidden_units);

}  // namespace wordwarp::tuning
