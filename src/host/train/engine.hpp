#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "train/examples/sampling_tables.hpp"
#include "train/merge/replicas.hpp"
#include "train/model/layout.hpp"
#include "train/model/workload.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::corpus {
struct CorpusData;
}

namespace wordwarp::training {

/// A stretch of the id stream to train, with the tokens on either side that its windows reach.
struct Batch {
  std::span<const std::uint32_t> ids;
  /// The centres are `ids[begin]` up to `ids[end]`.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// Where `ids[0]` lies in the corpus.
  std::uint64_t position = 0;
  std::uint64_t epoch_key = 0;
  /// The learning rate at `ids[0]`, and its change with each token.
  double alpha = 0;
  double alpha_step = 0;

  [[nodiscard]] float alpha_at(std::size_t index) const {
    return static_cast<float>(alpha + (alpha_step * static_cast<double>(index)));
  }
  /// A batch of `tokens` of this one's centres, from the `first`th on.
  [[nodiscard]] Batch part(std::size_t first, std::size_t tokens) const;
};

/// At most `tokens` centres from `first` on, with their margins. Its rate and key are left unset.
Batch cut_batch(std::span<const std::uint32_t> ids, std::uint64_t first, std::size_t tokens);

struct Loss {
  double sum = 0;
  std::uint64_t predictions = 0;

  Loss& operator+=(const Loss& other) {
    sum += other.sum;
    predictions += other.predictions;
    return *this;
  }
  [[nodiscard]] double mean() const {
    return predictions == 0 ? 0 : sum / static_cast<double>(predictions);
  }
};

/// Where a row lies in the caller's memory, with no padding, and what share of a change it takes.
struct HomeRow {
  float* values;
  float share;
};
using RowHome = std::function<HomeRow(std::uint32_t row)>;

/// What an engine is built from. All of it outlives the engine.
struct Job {
  const TrainOptions* options;
  const SamplingTables* tables;
  const Layout* layout;
  Weights* weights;
  /// The tokens in one epoch, over all ranks.
  std::uint64_t tokens;
  const Context* context;
  /// Where every batch comes from, for an engine that keeps a copy. It may be null.
  const corpus::CorpusData* corpus = nullptr;
  /// Keeps alive the options of a job that `choosing` made.
  std::shared_ptr<const TrainOptions> chosen_options;
  /// If these are set, the CPU trains the rows in the caller's memory, and `weights` only gives the
  /// shapes.
  const RowHome* input_home = nullptr;
  const RowHome* output_home = nullptr;
  /// Whether the caller gave weights that have been trained on other text.
  bool has_learnt = false;

  /// The same job, with this batching if its own is `kAuto`.
  [[nodiscard]] Job choosing(Batching batching) const;
};

/// A back end. Schedules, progress and the watch for divergence are the driver's.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// As `TrainResult::backend` and `TrainResult::hardware`.
  [[nodiscard]] virtual std::string backend() const = 0;
  [[nodiscard]] virtual std::string hardware() const = 0;
  [[nodiscard]] virtual Batching batching() const = 0;
  /// How many centres a batch should have at most.
  [[nodiscard]] virtual std::size_t batch_tokens() const = 0;

  /// Takes what it needs from the batch, but may return before it is trained. Returns the loss of
  /// whatever has finished since the last call.
  virtual Loss train(const Batch& batch) = 0;
  /// Waits for every batch, and returns the loss that is left.
  virtual Loss drain() { return {}; }
  /// After `drain`, brings the job's weights up to date.
  virtual void store_weights() {}
  [[nodiscard]] virtual std::optional<TimeSplit> time_split() const { return std::nullopt; }

  /// An engine that has its own copies of the model overrides the next three methods.
  [[nodiscard]] virtual std::size_t replica_count() const { return 1; }
  [[nodiscard]] virtual std::vector<std::uint64_t> words_by_replica() const { return {}; }
  /// Gives access to those copies, for merges of up to `most_floats`. The result must not outlive
  /// the engine.
  virtual std::unique_ptr<Replicas> replicate(std::size_t /*most_floats*/) { return nullptr; }
};

}  // namespace wordwarp::training
