#include "gpu_w2v/train_request.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <limits>

#include "base/context.hpp"
#include "base/format.hpp"
#include "gpu_w2v/file_names.hpp"
#include "gpu_w2v/vector_files.hpp"
#include "sync/communicator.hpp"
#include "train/checkpoint/checkpoint_file.hpp"
#include "train/checkpoint/start.hpp"
#include "train/effort.hpp"
#include "train/limits.hpp"
#include "train/model/workload.hpp"
#include "train/options.hpp"
#include "wordwarp/checkpoint.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

namespace fs = std::filesystem;

/// "3-6", or "4" for that length alone.
SubwordOptions parse_lengths(const std::string& typed) {
  const std::size_t dash = typed.find('-');
  try {
    const auto length = [](const std::string& text) {
      return static_cast<int>(Flags::parse_integer("", text, 0, 1'000'000));
    };
    return {length(typed.substr(0, dash)),
            length(dash == std::string::npos ? typed : typed.substr(dash + 1))};
  } catch (const UsageError&) {
    throw UsageError(fmt::format(
        "--subwords takes the shortest and the longest n-gram, as in 3-6; not {}", typed));
  }
}

}  // namespace

void TrainRequest::declare(Flags& flags) {
  constexpr std::uint64_t kAny = std::numeric_limits<std::uint64_t>::max();
  flags_ = &flags;
  flags.section("Files");
  flags.texts("--corpus", "PATH", corpus, "Files, folders, archives, or - for standard input");
  flags.text("-o,--output", "FILE", output, "The vectors [the corpus's name with .bin]");
  flags.choice("--format", format_, format_names(),
               ".txt, .vec, .npy and .tsv imply theirs; only fasttext keeps subwords");
  flags.text("--save-vocab", "FILE", vocabulary_output, "Write `word count` lines");
  flags.text("--read-vocab", "FILE", reading.vocabulary_file,
             "Take the words and counts from such lines");
  flags.toggle("--count-only", count_only, "Save the vocabulary, and do not train");
  flags.toggle("--dry-run", dry_run, "Check the flags, and stop before any text or device");
  flags.toggle("--end-marker", end_marker, "Write </s> as the first word, as word2vec.c does");
  flags.integer("--classes", classes, 1, std::numeric_limits<int>::max(),
                "Write so many clusters of words, in place of vectors");
  flags.text("--save-output", "FILE", matrix_output,
             "Write the output matrix, as word2vec vectors");
  flags.text("--report", "FILE", report, "Write settings, times and losses as JSON");

  declare_model_flags(flags);
  flags.section("Training");
  declare_effort_flags(flags);
  flags.integer("--min-count", reading.min_count, 0, kAny, "Leave out rarer words");
  flags.integer("--max-vocab", reading.max_vocabulary, 1, kAny,
                "Keep only so many of the most frequent words");
  flags.real("--alpha", training.alpha,
             "First learning rate [0.025; 0.05 for cbow, cwindow and subwords]");
  flags.real("--min-alpha", training.min_alpha, "Last learning rate [1e-4 of the first]");
  flags.integer("--seed", training.seed, 0, kAny, "Of every random choice");
  flags.toggle("--reproducible", training.reproducible,
               "The same bytes on any number of threads, on the CPU");
  declare_batching_flags(flags);

  declare_corpus_flags(flags, reading.text);
  declare_layer_flag(flags, reading.layer, "What to train on, in annotated text");
  flags.size("--memory", reading.memory_bytes,
             "Word ids past this size go to a temporary file [128M]");
  declare_device_flags(flags, training.placement);
  flags.choice("--kernel", training.kernel, training::kernel_names(),
               "On a GPU: our own kernel, or cuBLAS");
  flags.toggle("--compare", compare, "Train on the CPU and on the GPU, and print both times");
  flags.toggle("--profile", training.profile, "Say where the CPU's time in training went");
  declare_cluster_flags(flags);
}

void TrainRequest::declare_effort_flags(Flags& flags) {
  flags.custom(
      "--epochs", "auto|N",
      [this](const std::string& typed) {
        epochs_ =
            typed == "auto" ? 0 : Flags::parse_integer("--epochs", typed, 1, training::kMaxEpochs);
      },
      "Passes over the corpus; auto gives a small one more than 5 [auto]");
  flags.real("--sample", sample_,
             "Thin out words more frequent than this; 0 is off [by auto, else 1e-3]");
  flags.toggle("--advise-epochs", advises_effort_,
               "Say if the corpus is too small for --epochs N, as -train does");
}

void TrainRequest::complete_effort(const Context& context) {
  chooses_effort_ = epochs_ == 0 || (!epochs_ && update.empty());
  if (const auto resumed = dry_run ? std::nullopt : training::effort_to_resume(training, context)) {
    training.epochs = resumed->epochs;
    training.sample = resumed->sample;
    chooses_effort_ = false;
  }
  if (epochs_ > 0) training.epochs = epochs_.value_or(0);
  training.sample = sample_.value_or(training.sample);
}

void TrainRequest::settle_effort(const Corpus& read, const Context& context) {
  const std::string size = base::count_of(read.tokens_in_vocabulary(), "word");
  if (chooses_effort_) {
    const Effort effort = effort_for(read, training);
    training.epochs = effort.epochs;
    training.sample = sample_.value_or(effort.sample);
    base::tell(context, Severity::kInfo,
               fmt::format("chose --epochs {}{} for {}", effort.epochs,
                           sample_ ? "" : fmt::format(" --sample {}", effort.sample), size));
  } else if (const auto better = training::advise_effort(read, training);
             better && advises_effort_) {
    base::tell(context, Severity::kNote,
               fmt::format("a corpus of {} is small for {}; -iter {} -sample {} should give far "
                           "better vectors",
                           size, base::count_of(training.epochs, "epoch"), better->epochs,
                           better->sample));
  }
}

void TrainRequest::declare_cluster_flags(Flags& flags) {
  flags.section("Several GPUs or ranks");
  flags.choice("--sync", training.sync, training::sync_names(), "How ranks merge their models");
  flags.integer("--parameter-ranks", training.parameter_ranks, 1, training::kMaxRanks,
                "For downpour: the ranks that hold the model [all]");
  flags.integer("--merges-per-epoch", training.merges_per_epoch, 1, training::kMaxMerges,
                "Of the most frequent rows [by the number of workers]");

  flags.section("Checkpoints");
  flags.text("--checkpoint", "FILE", training.checkpoint,
             "Save the run after each epoch, and on SIGINT or SIGTERM");
  flags.real("--checkpoint-every", training.checkpoint_seconds, "And after so many seconds [600]");
  flags.toggle("--resume", training.resume, "Go on from the checkpoint, if it is there");
  flags.text("--update", "CHECKPOINT", update,
             "Train a finished model on new text; its settings are the defaults");
}

void TrainRequest::take_defaults_from_update(const Context& context) {
  const Checkpoint checkpoint = Checkpoint::open(update, context);
  if (!checkpoint.is_finished()) {
    const training::CheckpointFile& file = checkpoint.file();
    throw InputError(
        fmt::format("cannot update {}: it stopped in epoch {} of {}; finish it first, with "
                    "--checkpoint and --resume",
                    update, file.state().epoch(), file.settings().training.epochs));
  }
  reading = checkpoint.corpus_options();
  training = checkpoint.train_options();
  if (!negative_) negative_ = training.negative;
  if (buckets_ == 0 && training.subwords) buckets_ = training.subwords->buckets;
  flags_->apply_again();
}

void TrainRequest::declare_model_flags(Flags& flags) {
  flags.section("Model");
  flags.choice("--model", training.model, training::model_names(), "What predicts a word");
  flags.integer("--dim", training.dim, 1, training::kMaxDim, "Length of a vector");
  flags.integer("--window", training.window, 1, training::kMaxWindow, "Context words on each side");
  flags.toggle("--fixed-window", training.fixed_window, "Always use the whole window");
  flags.custom(
      "--negative", "N",
      [this](const std::string& typed) {
        negative_ =
            static_cast<int>(Flags::parse_integer("--negative", typed, 0, training::kMaxNegative));
      },
      "Noise words for each prediction [5, or 0 with --hs]");
  flags.real("--ns-exponent", training.ns_exponent,
             "Draw them by their count to this power [0.75]");
  flags.toggle("--hs", training.hierarchical_softmax, "Hierarchical softmax");
  flags.custom(
      "--subwords", "MIN-MAX",
      [this](const std::string& typed) { training.subwords = parse_lengths(typed); },
      "fastText's character n-grams, usually 3-6");
  flags.integer("--buckets", buckets_, 1, training::kMaxBuckets,
                "Rows that n-grams are hashed into [2000000]");
}

void TrainRequest::declare_batching_flags(Flags& flags) {
  flags.choice("--batching", training.batching, training::batching_names(),
               "What shares a set of negatives");
  flags.integer("--combine-windows", combine_windows_, 1, training::kMaxCombineWindows,
                "For combined, C: the most windows that join one [8]");
  flags.integer("--combine-tokens", combine_tokens_, 1, training::kMaxCombineTokens,
                "For combined, T: the stretch that they come from [500000]");
}

void TrainRequest::complete(const Context& context) {
  if (corpus.empty()) {
    throw UsageError("name the text to train on with --corpus; see `gpu_w2v --help`");
  }
  if (compare && training.placement.backend == Backend::kCpu) {
    throw UsageError("--compare uses both back ends; leave out --backend cpu");
  }
  if (compare && training.reproducible) {
    throw UsageError("--reproducible cannot go with --compare: it trains on the CPU alone");
  }
  if (compare && (!training.checkpoint.empty() || sync::ranks_of(context) != nullptr)) {
    throw UsageError("--compare trains twice in one process; leave out --checkpoint and mpirun");
  }
  if (!update.empty()) take_defaults_from_update(context);
  complete_output();
  complete_training();
  complete_effort(context);
  training::check_options(training);
  if (!dry_run) check_checkpoints(training, reading, context);
}

void TrainRequest::complete_training() {
  training.negative = negative_.value_or(training.hierarchical_softmax ? 0 : training.negative);
  if (buckets_ > 0) {
    if (!training.subwords) throw UsageError("--buckets needs --subwords; add --subwords 3-6");
    training.subwords->buckets = buckets_;
  }
  if ((combine_tokens_ > 0 || combine_windows_ > 0) && training.batching != Batching::kCombined) {
    throw UsageError("--combine-tokens and --combine-windows need --batching combined");
  }
  if (combine_tokens_ > 0) training.combine_tokens = combine_tokens_;
  if (combine_windows_ > 0) training.combine_windows = combine_windows_;
  if (compare && training.profile)
    throw UsageError(
        "--profile cannot go with --compare: it watches the CPU's threads; leave one out");

  if (format_ == VectorFormat::kFastText && training::has_position_blocks(training)) {
    throw UsageError(
        fmt::format("--format fasttext cannot go with --model {}: fastText has only skipgram and "
                    "cbow; choose --format word2vec",
                    name_of(training::model_names(), training.model)));
  }
  if (!matrix_output.empty() && training.negative == 0 && training.hierarchical_softmax) {
    throw UsageError(
        "--save-output cannot go with --hs alone: its output rows are a tree's nodes, not words; "
        "add --negative 5");
  }
  training.keep_output = !matrix_output.empty() || format_ == VectorFormat::kFastText;
}

void TrainRequest::complete_output() {
  if (count_only && vocabulary_output.empty()) throw UsageError("--count-only needs --save-vocab");
  if (!reading.vocabulary_file.empty() && !update.empty())
    throw UsageError("--read-vocab cannot go with --update, which has a vocabulary of its own");
  if (output.empty())
    output = stem_of(corpus.front()) + (classes > 0 ? ".classes" : extension_for(format()));
  format_ = choose_format(output, format_);
  if (end_marker && format_ == VectorFormat::kFastText)
    throw UsageError("--end-marker, and so -train, cannot go with --format fasttext; use --corpus");
  refuse_shared_outputs({output, words_path_for(output, format()), vocabulary_output, matrix_output,
                         words_path_for(matrix_output, choose_format(matrix_output)), report,
                         training.checkpoint, compare ? "-" : ""});
  std::error_code error;
  if (training.checkpoint == "-" || fs::is_other(training.checkpoint, error))
    throw UsageError("--checkpoint must name a file, since it is replaced many times");
}

bool TrainRequest::has_checkpoint() const {
  std::error_code error;
  return fs::exists(training.checkpoint, error);
}

}  // namespace wordwarp::cli
