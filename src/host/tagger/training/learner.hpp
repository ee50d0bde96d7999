#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "base/random.hpp"
#include "base/stretch.hpp"
#include "base/word_table.hpp"
#include "tagger/model/weights.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::tagger {

/// A linear model in training, by AdaGrad with one rate for each row.
class Learner {
 public:
  using Scores = std::array<float, kLanes>;

  /// A gradient, and the sum of its squares.
  struct Step {
    explicit Step(const Scores& of_loss);
    /// Most features of most examples would stay near zero, and need no row.
    [[nodiscard]] bool repays_new_rows() const { return energy > 0.01F; }
    [[nodiscard]] bool is_felt() const { return energy > 1e-4F; }

    Scores gradient;
    float energy = 0;
  };

  [[nodiscard]] std::optional<std::uint32_t> find(std::uint32_t key) const;
  /// Returns the key's row, which is made if need be.
  std::uint32_t row_for(std::uint32_t key);

  [[nodiscard]] const Scores& weights(std::uint32_t row) const { return rows_[row].weights; }
  void add_weights(std::uint32_t row, Scores& sums) const {
    for (unsigned lane = 0; lane < kLanes; ++lane) sums[lane] += rows_[row].weights[lane];
  }
  void update(std::uint32_t row, const Step& step, float rate);
  void update_feature(std::uint32_t key, const Step& step, float rate);

  /// One step on the cross-entropy of a choice. `is_right` takes a place among its classes.
  void learn(const Choice& choice, const std::function<bool(std::size_t)>& is_right, float rate);

  /// Packs that range of rows into a table of up to `most_bits` bits. Where the table is full, the
  /// rows that mattered least in training are left out.
  [[nodiscard]] Weights pack(unsigned most_bits, base::Stretch rows = {0, UINT32_MAX}) const;

 private:
  struct Row {
    Scores weights{};
    float energy = 0;
  };

  [[nodiscard]] std::vector<float> score(const Choice& choice) const;

  base::WordTable keys_;
  std::vector<Row> rows_;
};

/// Random numbers that depend only on the seed.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : key_(base::random_bits(0, seed)) {}
  std::uint32_t below(std::size_t bound) {
    return base::below(base::random_bits(key_, thrown_++), static_cast<std::uint32_t>(bound));
  }
  bool chance(float share) { return static_cast<float>(below(1 << 20)) < share * (1 << 20); }

 private:
  std::uint64_t key_;
  std::uint64_t thrown_ = 0;
};

/// Calls `learn(example, rate)` for each example in each epoch, in a new random order each time.
/// The rate falls from 1 to 0.
void for_each_epoch(std::size_t examples, std::size_t epochs, Dice& dice, const Context& context,
                    const std::function<void(std::size_t, float)>& learn);

}  // namespace wordwarp::tagger
