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
  /// This and `kStructured` are wang2vec's continuous window and structured skip-gram, which know
  /// the order of words. Their window is always fixed.
  kCwindow,
  kStructured,
};

/// Which predictions share their negatives.
enum class Batching : std::uint8_t {
  /// The predictions of one window share them, as in pWord2Vec.
  kWindow,
  /// Each prediction draws its own, as in word2vec.c.
  kPair,
  /// Several windows share them, as in pSGNScc.
  kCombined,
  /// A tile of a few hundred tokens in a row shares them, and trains as dense matrix products. It
  /// is for skip-gram.
  kTile,
  /// Some windows that lie far apart within two thousand tokens share them.
  kPool,
  /// Whichever is fastest for the model and the back end.
  kAuto,
};

/// How a GPU trains.
enum class Kernel : std::uint8_t {
  /// By the project's own kernels.
  kFused,
  /// By cuBLAS's batched matrix products. It asks for a GPU, as naming a device does.
  kGemm,
};

/// How the ranks of a cluster keep their models together.
enum class Sync : std::uint8_t {
  /// The ranks add up their changes in each merge.
  kAllreduce,
  /// The ranks exchange changes through ranks that each serve a part of the model. No worker waits
  /// for another within an epoch.
  kDownpour,
};

class Checkpoint;

/// What `TrainOptions::on_epoch` is told after each epoch.
struct EpochEnd {
  /// The epoch that has ended, counted from 1.
  int epoch = 0;
  /// The mean loss of the epoch's predictions.
  double loss = 0;
  std::uint64_t predictions = 0;
  /// Returns a copy of the model as it stands. Call it only during the callback. In a cluster all
  /// ranks must call it, or none.
  std::function<Checkpoint()> model;
};

struct TrainOptions {
  Model model = Model::kSkipGram;
  /// The number of values in a word's vector.
  int dim = 100;
  /// A word's context reaches from 1 to this many words to each side.
  int window = 5;
  /// The number of negatives for each prediction. It may be 0 with `hierarchical_softmax`.
  int negative = 5;
  /// The subsampling threshold: words that make up more than this fraction of the text are thinned
  /// out. 0 keeps all.
  double sample = 1e-3;
  int epochs = 5;
  /// The first learning rate. By default 0.025 for the skip-grams without subwords, else 0.05.
  std::optional<double> alpha;
  /// The last learning rate. By default it is 1e-4 of the first.
  std::optional<double> min_alpha;
  std::uint64_t seed = 1;
  Placement placement;

  /// The context always reaches the whole window.
  bool fixed_window = false;
  bool hierarchical_softmax = false;
  /// A word's chance to be drawn as a negative is proportional to its count to this power.
  double ns_exponent = 0.75;
  /// If it is set, a word's vector is the mean of its own row and those of its character n-grams,
  /// as in fastText.
  std::optional<SubwordOptions> subwords;

  Batching batching = Batching::kAuto;
  /// For `kCombined`: a window is joined by up to `combine_windows` others, from a stretch of
  /// `combine_tokens` tokens.
  int combine_windows = 8;
  int combine_tokens = 500'000;
  Kernel kernel = Kernel::kFused;

  /// Keeps the output matrix, for `TrainResult::output_vectors` and for fastText's format.
  bool keep_output = false;
  /// Measures `TrainResult::time_split`, on the CPU.
  bool profile = false;

  Sync sync = Sync::kAllreduce;
  /// For `kDownpour`: the number of ranks that hold the model between them. They train as well. 0
  /// means all.
  int parameter_ranks = 0;
  /// How often several GPUs or ranks exchange the most frequent rows. 0 chooses by their number.
  int merges_per_epoch = 0;

  /// The path of a checkpoint. The run is saved there after each epoch, every `checkpoint_seconds`
  /// within one, and when it is cancelled.
  std::string checkpoint;
  double checkpoint_seconds = 600;
  /// Goes on from `checkpoint`, if that file exists.
  bool resume = false;
  /// Starts from this model's weights; see `Checkpoint`.
  std::shared_ptr<const Checkpoint> start;
  /// Keeps the whole model, for `TrainResult::model`.
  bool keep_model = false;
  /// Is called after each epoch. Training waits until it returns.
  std::function<void(const EpochEnd&)> on_epoch;
  /// Gives the same bytes on any number of threads. It trains on the CPU, in one process.
  bool reproducible = false;
  /// Words that have a vector here start from it, and not from random values.
  std::optional<Vectors> initial;
  /// Makes CBOW use the sum of a context's rows in place of their mean. Only Python's models set
  /// it, on the CPU.
  bool sums_context = false;

  /// `alpha`, with its default filled in.
  [[nodiscard]] double effective_alpha() const;
  /// `min_alpha`, with its default filled in.
  [[nodiscard]] double effective_min_alpha() const {
    return min_alpha.value_or(1e-4 * effective_alpha());
  }
};

/// Whether the context always reaches the whole window, by choice or because the model must.
bool has_fixed_window(const TrainOptions& options);
/// Whether a word has an output vector for each place in the window.
bool has_position_blocks(const TrainOptions& options);
/// The batching that `Batching::kAuto` stands for on a GPU.
Batching fastest_gpu_batching(const TrainOptions& options);

/// Where the threads' working time went, in fractions of the whole.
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
  /// The back end that trained: "cpu", "cuda" or "cuda-emulated".
  std::string backend;
  /// The GPU's name, or the CPU's threads and instruction set.
  std::string hardware;
  /// For each epoch, the mean loss of a prediction: one true word with its negatives, or with its
  /// path in the hierarchical softmax.
  std::vector<double> loss;
  /// The finished model's loss on a sample of windows that depends on the corpus alone.
  double sample_loss = 0;
  /// Predictions trained, over all epochs.
  std::uint64_t predictions = 0;
  /// Words trained in this call, counted before subsampling, by each device or process.
  std::vector<std::uint64_t> words_by_worker;
  /// With several devices or processes: the bytes of changes that each put into the merges.
  std::vector<std::uint64_t> bytes_sent_by_worker;
  /// The output rows, with `keep_output` and negatives. If `has_position_blocks`, a word's vectors
  /// for the places in the window lie side by side, the leftmost first.
  std::optional<Vectors> output_vectors;
  /// It is set by `TrainOptions::profile`.
  std::optional<TimeSplit> time_split;
  /// The whole model, with `TrainOptions::keep_model`.
  std::shared_ptr<const Checkpoint> model;
  /// Under MPI: the bytes that each rank sent to the others while it trained.
  std::vector<std::uint64_t> network_bytes_by_rank;

  double setup_seconds = 0;  ///< Tables, first weights and, for a GPU, its start and the upload.
  double train_seconds = 0;
  double finish_seconds = 0;  ///< The download and the last checks.
  /// The batching that was used, which is never `kAuto`.
  Batching batching = Batching::kWindow;
};

/// The largest relative difference between the `sample_loss` of two back ends that both work
/// correctly.
inline constexpr double kLossTolerance = 0.03;

/// How long to train, and how far to thin out frequent words.
struct Effort {
  int epochs = 5;
  double sample = 1e-3;
};

/// Returns the effort that suits the corpus's size, as `gpu_w2v --epochs auto` chooses it. A small
/// corpus needs far more than the usual 5 epochs.
Effort effort_for(const Corpus& corpus, const TrainOptions& options = {});
/// Returns `effort_for` if the options' epochs fall far short of it, and otherwise nothing.
std::optional<Effort> advise_effort(const Corpus& corpus, const TrainOptions& options);
/// Returns the effort stored in the checkpoint that the options resume, or nothing if there is no
/// such file.
std::optional<Effort> effort_to_resume(const TrainOptions& options, const Context& context = {});

/// Throws `UsageError` for a value out of range, or a combination that makes no sense. It looks at
/// no device.
void check_options(const TrainOptions& options);

/// Throws what `train` would for bad options or devices, with no need to read a corpus first.
void check(const TrainOptions& options);

/// Throws what `train` would for a checkpoint that is damaged, or was made with other options.
void check_checkpoints(const TrainOptions& options, const CorpusOptions& reading,
                       const Context& context = {});

/// Throws what `train` would if the model does not fit in memory.
void check_memory(const Corpus& corpus, const TrainOptions& options, const Context& context = {});

/// Trains word vectors. Throws `UsageError` for bad options, `MemoryError` if the model does not
/// fit, `DeviceError` if a GPU is required and fails, and `DivergenceError` if training diverges.
///
/// On the CPU with one thread, or with `reproducible`, a seed gives the same bytes every time.
TrainResult train(const Corpus& corpus, const TrainOptions& options = {},
                  const Context& context = {});

}  // namespace wordwarp
