#pragma once

#include <cstdint>
#include <vector>

#include "train/engine.hpp"

namespace wordwarp::training {

/// The rule that bounds stale updates. Windows in flight together compute their updates from the
/// same old rows, and the sum overshoots on the rows that many of them share. So their number is
/// held in proportion to the vocabulary and the corpus, and each row's learning rate is capped in
/// inverse proportion to the updates that it can expect to have pending. The cap stops binding as
/// the rate decays, and rare words never feel it.
struct StalenessPlan {
  /// A step is a window, several combined, or a tile.
  std::uint32_t steps_in_flight = 1;
  /// The highest rate for each of the first rows, and a last, huge one for all others.
  /// Both have the same length.
  std::vector<float> input_ceilings;
  std::vector<float> output_ceilings;
  /// How many times higher a tile's output rows may go across the inputs' mean. Input rows get no
  /// such tolerance, as it lowers the scores with subwords.
  float tolerance_across = 1;
};

/// Budgets that suit every model. In simulation without subsampling, which is the hardest case,
/// three or four times either one makes the loss run away.
inline constexpr double kInputBudget = 1;
inline constexpr double kOutputBudget = 4;

/// The highest rate for each of the first rows, up to the last that needs one, while so many kept
/// tokens are pending. `budget` is the most that the rates of a row's pending updates may add up
/// to.
std::vector<float> input_ceilings(const Job& job, double pending_tokens, double budget);
std::vector<float> output_ceilings(const Job& job, double pending_tokens, double budget);

/// A row overshoots soonest along the mean of the rows that it meets, since a move that way shifts
/// all its scores at once. The other directions hold what words mean, and bear a rate so many times
/// higher than a ceiling of this budget.
float tolerance_across(const Job& job, double budget);

/// The most tokens in a tile on a GPU.
inline constexpr std::uint32_t kGpuTileInputs = 4;

/// The most steps that the rule allows in flight, on any hardware. The job's batching must not be
/// `kAuto`.
std::uint32_t most_steps_in_flight(const Job& job);

/// `capacity` is how many steps the hardware could have in flight.
StalenessPlan plan_staleness(const Job& job, std::uint32_t capacity);

}  // namespace wordwarp::training
