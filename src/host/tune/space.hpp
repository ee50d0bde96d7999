#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "wordwarp/options.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::tuning {

/// The parameters from `kDim` on change what is learnt, and not only how fast.
enum Parameter : std::uint8_t { kThreads, kBatching, kKernel, kBackend, kDim, kWindow, kNegative };
inline constexpr std::size_t kParameters = 7;

/// Each parameter has the name of its flag.
Names<Parameter> parameter_names();

/// A number, or an enumerator's value, for each parameter.
using Setting = std::array<int, kParameters>;

std::string spell(Parameter parameter, int value);
/// Throws `UsageError`.
int parse_value(Parameter parameter, const std::string& typed);

/// The settings that a search may choose from.
class Space {
 public:
  /// At first only the parameters before `kDim` vary. `widen` frees the others.
  Space(TrainOptions given, unsigned most_threads, bool has_gpu);

  void widen(Parameter parameter);
  void lock(Parameter parameter, int value);

  [[nodiscard]] const std::vector<int>& values(std::size_t parameter) const {
    return values_.at(parameter);
  }
  [[nodiscard]] const Setting& given() const { return given_; }
  [[nodiscard]] TrainOptions options_for(const Setting& setting) const;
  [[nodiscard]] bool allows(const Setting& setting) const;
  /// Returns `count` different allowed settings at random, or all if there are fewer. Throws if
  /// there are none.
  [[nodiscard]] std::vector<Setting> sample(std::size_t count) const;

 private:
  TrainOptions options_;
  Setting given_;
  std::array<std::vector<int>, kParameters> values_;
};

}  // namespace wordwarp::tuning
