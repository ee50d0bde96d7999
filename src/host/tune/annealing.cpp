#include "tune/annealing.hpp"

#include <cmath>

#include "base/random.hpp"

namespace wordwarp::tuning {

Setting anneal(const Space& space, const std::function<double(const Setting&)>& cost) {
  constexpr int kSteps = 20'000;
  constexpr double kLastTemperature = 1e-3;
  std::uint64_t draws = 0;
  const auto below = [&](std::size_t bound) {
    return base::below(base::random_bits(1, draws++), static_cast<std::uint32_t>(bound));
  };
  std::pair<double, Setting> here{0, space.sample(1)[0]};
  here.first = cost(here.second);
  std::pair<double, Setting> best = here;
  for (int step = 0; step < kSteps; ++step) {
    Setting next = here.second;
    // Some moves need two changes at once, such as to the CPU and its kernel.
    for (std::uint32_t changes = 1 + below(3); changes > 0; --changes) {
      const std::size_t parameter = below(kParameters);
      next.at(parameter) = space.values(parameter)[below(space.values(parameter).size())];
    }
    if (next == here.second || !space.allows(next)) continue;
    const double next_cost = cost(next);
    const double temperature = std::pow(kLastTemperature, static_cast<double>(step) / kSteps);
    if (below(1'000'000) < 1e6 * std::exp((here.first - next_cost) / temperature))
      here = {next_cost, next};
    best = std::min(best, here);
  }
  return best.second;
}

}  // namespace wordwarp::tuning
