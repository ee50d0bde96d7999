#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/corpus.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp {

enum class Model : std::uint8_t { kSkipGram, kCbow };

struct TrainOptions {
  Model model = Model::kSkipGram;
  int dim = 100;
  /// A word's context reaches from 1 to this many words to each side.
  int window = 5;
  int negative = 5;
  /// Words more frequent than this are thinned out; 0 keeps all.
  double sample = 1e-3;
  int epochs = 5;
  /// The first learning rate. By default 0.025 for skip-gram and 0.05 for CBOW.
  std::optional<double> alpha;
  std::uint64_t seed = 1;
  Placement placement;

  [[nodiscard]] double effective_alpha() const {
    return alpha.value_or(model == Model::kCbow ? 0.05 : 0.025);
  }
};

struct TrainResult {
  Vectors vectors;
  /// "cpu", "cuda" or "cuda-emulated".
  std::string backend;
  /// The GPU's name, or the CPU's threads and instruction set.
  std::string hardware;
  /// For each epoch, the mean loss of a prediction: one true word and its negatives.
  std::vector<double> loss;
  /// The finished model's loss on a sample of windows that depends on the corpus alone.
  double sample_loss = 0;
  /// Predictions trained, over all epochs.
  std::uint64_t predictions = 0;
  /// Words trained, counted before subsampling, by each device or process.
  std::vector<std::uint64_t> words_by_worker;

  double setup_seconds = 0;  ///< Tables, first weights and, for a GPU, its start and the upload.
  double train_seconds = 0;
  double finish_seconds = 0;  ///< The download and the last checks.
};

/// Throws what `train` would for bad options or devices, with no need to read a corpus first.
void check(const TrainOptions& options);

/// Throws what `train` would if the model does not fit in memory.
void check_memory(const Corpus& corpus, const TrainOptions& options);

/// On the CPU with one thread, a seed gives the same bytes every time.
TrainResult train(const Corpus& corpus, const TrainOptions& options = {},
                  const Context& context = {});

}  // namespace wordwarp
