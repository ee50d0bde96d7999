#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "train/model/layout.hpp"
#include "train/portable/merge_rule.hpp"

namespace wordwarp::training {

/// The rows of one exchange. Their records lie in this order, as train/portable/merge_rule.hpp
/// describes.
struct Selection {
  RowSlices input{};
  RowSlices output{};

  [[nodiscard]] std::size_t input_floats(const Weights& shape) const {
    return input.size() * (shape.input.columns() + kRecordTrailer);
  }
  [[nodiscard]] std::size_t floats(const Weights& shape) const {
    return input_floats(shape) + (output.size() * (shape.output.columns() + kRecordTrailer));
  }
};

inline float square_of(const float* values, std::size_t count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t j = 0; j < count; ++j) sum += values[j] * values[j];
  return sum;
}

/// What comes back for a row.
enum class Answer : std::uint8_t {
  /// The sum of every replica's record.
  kChanges,
  /// A record whose values are the row as it should now be.
  kWeights,
};

/// One process's copies of the model. Each remembers the weights as they were last agreed. Training
/// may go on from `pack` to `apply`, and what it changes meanwhile is kept.
class Replicas {
 public:
  Replicas() = default;
  Replicas(const Replicas&) = delete;
  Replicas& operator=(const Replicas&) = delete;
  virtual ~Replicas() = default;

  /// Records how the rows have changed, after all the training that has been queued.
  virtual void pack(const Selection& rows) = 0;
  /// Whether `pack` only queues its work, so that more training should be queued before a wait.
  [[nodiscard]] virtual bool is_asynchronous() const = 0;
  /// Waits for the sum of this process's records.
  virtual void fetch_sum(std::span<float> sum) = 0;
  virtual void apply(std::span<const float> answer, Answer kind, const MergeRule& rule) = 0;
  /// Applies the sum of this process's own records, for a job with no other process.
  virtual void apply_own_sum(const MergeRule& rule) = 0;
};

/// The weights themselves, as the one replica. They must outlive it.
std::unique_ptr<Replicas> make_host_replica(Weights& weights, unsigned threads);

}  // namespace wordwarp::training
