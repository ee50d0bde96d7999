#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "wordwarp/context.hpp"
#include "wordwarp/corpus.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp {

enum class Model : std::uint8_t {
  kSkipGram,
  kCbow,
  /// wang2vec's two, which know the order of words. Their window is always fixed.
  kCwindow,
  kStructured,
};

/// Which predictions share their negatives.
enum class Batching : std::uint8_t {
  /// Those of one window, as in pWord2Vec.
  kWindow,
  /// None, as in word2vec.c.
  kPair,
  /// Those of several windows, as in pSGNScc.
  kCombined,
  /// Those of a few hundred tokens in a row, which train as dense products. For skip-gram.
  kTile,
  /// Those of some windows that lie far apart within two thousand tokens.
  kPool,
  /// Whichever is fastest for the model and the back end.
  kAuto,
};

/// How a GPU trains.
enum class Kernel : std::uint8_t {
  kFused,
  /// By cuBLAS's batched matrix products. It asks for a GPU, as naming a device does.
  kGemm,
};

/// How the ranks of a cluster keep their models together.
enum class Sync : std::uint8_t {
  kAllreduce,
  /// Through ranks that each serve a part of the model. No worker waits for another within an epoch.
  kDownpour,
};

class Checkpoint;

struct EpochEnd {
  /// From 1.
  int epoch = 0;
  /// The mean over its predictions.
  double loss = 0;
  std::uint64_t predictions = 0;
  /// Copies the model as it stands, during the callback. In a cluster all ranks call it, or none.
  std::function<Checkpoint()> model;
};

struct TrainOptions {
  Model model = Model::kSkipGram;
  int dim = 100;
  /// A word's context reaches from 1 to this many words to each side.
  int window = 5;
  /// It may be 0 with `hierarchical_softmax`.
  int negative = 5;
  /// Words more frequent than this are thinned out; 0 keeps all.
  double sample = 1e-3;
  int epochs = 5;
  /// The first learning rate. By default 0.025 for the skip-grams without subwords, else 0.05.
  std::optional<double> alpha;
  /// The last. By default 1e-4 of the first.
  std::optional<double> min_alpha;
  std::uint64_t seed = 1;
  Placement placement;

  /// The context always reaches the whole window.
  bool fixed_window = false;
  bool hierarchical_softmax = false;
  /// Negatives are drawn by their count to this power.
  double ns_exponent = 0.75;
  std::optional<SubwordOptions> subwords;

  Batching batching = Batching::kAuto;
  /// For `kCombined`: a window is joined by up to so many others, from a stretch of so many tokens.
  int combine_windows = 8;
  int combine_tokens = 500'000;
  Kernel kernel = Kernel::kFused;

  /// Keeps the output matrix, for `TrainResult::output_vectors` and for fastText's format.
  bool keep_output = false;
  /// Measures `TrainResult::time_split`, on the CPU.
  bool profile = false;

  Sync sync = Sync::kAllreduce;
  /// For `kDownpour`: so many ranks hold the model between them, and train as well. 0 means all.
  int parameter_ranks = 0;
  /// How often several GPUs or ranks exchange the most frequent rows. 0 chooses by their number.
  int merges_per_epoch = 0;

  /// Saves the run here after each epoch, at an interval within one, and when it is cancelled.
  std::string checkpoint;
  double checkpoint_seconds = 600;
  /// Goes on from `checkpoint`, if that file exists.
  bool resume = false;
  /// Starts from this model's weights; see `Checkpoint`.
  std::shared_ptr<const Checkpoint> start;
  /// For `TrainResult::model`.
  bool keep_model = false;
  /// Training waits for it.
  std::function<void(const EpochEnd&)> on_epoch;
  /// Gives the same bytes on any number of threads. It trains on the CPU, in one process.
  bool reproducible = false;
  /// Words that these have start from their vectors, and not at random.
  std::optional<Vectors> initial;
  /// CBOW takes the sum of a context for its mean. Only Python's models set it, on the CPU.
  bool sums_context = false;

  [[nodiscard]] double effective_alpha() const {
    return alpha.value_or(model == Model::kCbow || model == Model::kCwindow || subwords ? 0.05
                                                                                        : 0.025);
  }
  [[nodiscard]] double effective_min_alpha() const {
    return min_alpha.value_or(1e-4 * effective_alpha());
  }
};

/// Whether the context always reaches the whole window, by choice or because the model must.
bool has_fixed_window(const TrainOptions& options);
/// Whether a word has an output vector for each place in the window.
bool has_position_blocks(const TrainOptions& options);
/// What `Batching::kAuto` is on a GPU.
Batching fastest_gpu_batching(const TrainOptions& options);

/// Shares of the threads' working time.
struct TimeSplit {
  /// Subsampling, forming windows and drawing negatives.
  double sampling = 0;
  /// Fetching and averaging input rows.
  double gathering = 0;
  /// The products and the sigmoid, with their waits for output rows.
  double arithmetic = 0;
  /// Adding changes to rows that were copied or averaged.
  double write_back = 0;
};

struct TrainResult {
  Vectors vectors;
  /// "cpu", "cuda" or "cuda-emulated".
  std::string backend;
  /// The GPU's name, or the CPU's threads and instruction set.
  std::string hardware;
  /// For each epoch, the mean loss of a prediction: one true word with its negatives or its path.
  std::vector<double> loss;
  /// The finished model's loss on a sample of windows that depends on the corpus alone.
  double sample_loss = 0;
  /// Predictions trained, over all epochs.
  std::uint64_t predictions = 0;
  /// Words trained in this call, counted before subsampling, by each device or process.
  std::vector<std::uint64_t> words_by_worker;
  /// Where there are several: the changes that each put into the merges.
  std::vector<std::uint64_t> bytes_sent_by_worker;
  /// With `keep_output` and negatives. A position model's blocks lie side by side, from the left.
  std::optional<Vectors> output_vectors;
  std::optional<TimeSplit> time_split;
  /// With `keep_model`.
  std::shared_ptr<const Checkpoint> model;
  /// Under MPI: what each rank sent to the others while it trained.
  std::vector<std::uint64_t> network_bytes_by_rank;

  double setup_seconds = 0;  ///< Tables, first weights and, for a GPU, its start and the upload.
  double train_seconds = 0;
  double finish_seconds = 0;  ///< The download and the last checks.
  /// The one that was used, which is never `kAuto`.
  Batching batching = Batching::kWindow;
};

/// How far apart the `sample_loss` of two sound back ends may be, as a share.
inline constexpr double kLossTolerance = 0.03;

/// How long to train, and how far to thin out frequent words.
struct Effort {
  int epochs = 5;
  double sample = 1e-3;
};

/// What `gpu_w2v --epochs auto` chooses. A small corpus needs far more than the usual 5 epochs.
Effort effort_for(const Corpus& corpus, const TrainOptions& options = {});
/// The same, if the options' epochs fall far short of that.
std::optional<Effort> advise_effort(const Corpus& corpus, const TrainOptions& options);
/// The checkpoint's, if the options resume one that is there.
std::optional<Effort> effort_to_resume(const TrainOptions& options, const Context& context = {});

/// Refuses a value out of range, or a combination that makes no sense. It looks at no device.
void check_options(const TrainOptions& options);

/// Throws what `train` would for bad options or devices, with no need to read a corpus first.
void check(const TrainOptions& options);

/// The same for checkpoints that are damaged, or were made with other options.
void check_checkpoints(const TrainOptions& options, const CorpusOptions& reading,
                       const Context& context = {});

/// Throws what `train` would if the model does not fit in memory.
void check_memory(const Corpus& corpus, const TrainOptions& options, const Context& context = {});

/// On the CPU with one thread, or with `reproducible`, a seed gives the same bytes every time.
TrainResult train(const Corpus& corpus, const TrainOptions& options = {},
                  const Context& context = {});

}  // namespace wordwarp
