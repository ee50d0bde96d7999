#include "gpu_w2v/train_request.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <limits>

#include "common/file_names.hpp"
#include "gpu_w2v/vector_files.hpp"
#include "wordwarp/checkpoint.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

namespace fs = std::filesystem;

}  // namespace

void TrainRequest::declare(Options& flags) {
  flags_ = &flags;
  flags.section("Files");
  flags.texts("--corpus", "PATH", corpus, "Files, folders, archives, or - for standard input");
  flags.text("-o,--output", "FILE", output, "The vectors [the corpus's name with .bin]");
  flags.choice("--format", format_, format_names(),
               ".txt, .vec, .npy and .tsv imply theirs; only fasttext keeps subwords");
  flags.text("--save-vocab", "FILE", vocabulary_output, "Write `word count` lines");
  flags.toggle("--count-only", count_only, "Save the vocabulary, and do not train");
  flags.toggle("--dry-run", dry_run, "Check the flags, and stop before any text or device");
  flags.toggle("--end-marker", end_marker, "Write </s> as the first word, as word2vec.c does");
  flags.integer("--classes", classes, 1, std::numeric_limits<int>::max(),
                "Write so many clusters of words, in place of vectors");
  flags.text("--save-output", "FILE", matrix_output,
             "Write the output matrix, as word2vec vectors");
  flags.text("--report", "FILE", report, "Write settings, times and losses as JSON");

  declare_corpus(flags, reading);
  declare_training(flags, training);
  flags.toggle("--compare", compare, "Train on the CPU and on the GPU, and print both times");
  declare_long_runs(flags, training);
  flags.text("--update", "FILE", update,
             "Train this finished checkpoint on new text; its settings are the defaults");
  flags.text("--init", "FILE", initial_vectors,
             "Start from these vectors, of word2vec, GloVe or fastText");
  declare_automatic_effort(flags);
}

void TrainRequest::declare_automatic_effort(Options& flags) {
  Option& epochs = flags.at("epochs");
  epochs.placeholder = "auto|N";
  epochs.help = "Passes over the corpus; auto gives a small one more than 5 [auto]";
  epochs.set = [set_number = epochs.set](const Option::Texts& typed) {
    if (typed.front() != "auto") set_number(typed);
  };
  flags.at("sample").help = "Thin out words more frequent than this; 0 is off [by auto, else 1e-3]";
  flags.section("Training");
  flags.toggle("--advise-epochs", advises_effort_,
               "Say if the corpus is too small for --epochs N, as -train does");
}

void TrainRequest::complete_effort(const Context& context) {
  const std::optional<Option::Texts>& epochs = flags_->at("epochs").given;
  const bool has_number = epochs && epochs->front() != "auto";
  chooses_effort_ = !has_number && (epochs || update.empty());
  if (const auto resumed = dry_run ? std::nullopt : effort_to_resume(training, context)) {
    if (!has_number) training.epochs = resumed->epochs;
    if (!flags_->is_given("sample")) training.sample = resumed->sample;
    chooses_effort_ = false;
  }
}

void TrainRequest::settle_effort(const Corpus& read, const Context& context) {
  const std::string size = count_of(read.tokens_in_vocabulary(), "word");
  if (chooses_effort_) {
    const Effort effort = effort_for(read, training);
    training.epochs = effort.epochs;
    const bool has_sample = flags_->is_given("sample");
    if (!has_sample) training.sample = effort.sample;
    tell(context, Severity::kInfo,
         fmt::format("chose --epochs {}{} for {}", effort.epochs,
                     has_sample ? "" : fmt::format(" --sample {}", effort.sample), size));
  } else if (const auto better = advise_effort(read, training); better && advises_effort_) {
    tell(context, Severity::kNote,
         fmt::format("a corpus of {} is small for {}; -iter {} -sample {} should give far "
                     "better vectors",
                     size, count_of(training.epochs, "epoch"), better->epochs, better->sample));
  }
}

void TrainRequest::take_defaults_from_update(const Context& context) {
  const Checkpoint checkpoint = Checkpoint::open(update, context);
  if (!checkpoint.is_finished()) {
    throw InputError(
        fmt::format("cannot update {}: it stopped in epoch {} of {}; finish it first, with "
                    "--checkpoint and --resume",
                    update, checkpoint.epoch(), checkpoint.train_options().epochs));
  }
  reading = checkpoint.corpus_options();
  training = checkpoint.train_options();
  flags_->set_again();
}

void TrainRequest::load_initial_vectors(const Context& context) {
  training.initial = Vectors::load(initial_vectors, {.keep_output = true}, context);
  if (!flags_->is_given("dim")) training.dim = static_cast<int>(training.initial->dim());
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
  if (compare && (!training.checkpoint.empty() || has_other_ranks(context))) {
    throw UsageError("--compare trains twice in one process; leave out --checkpoint and mpirun");
  }
  if (!update.empty()) take_defaults_from_update(context);
  if (!initial_vectors.empty() && !dry_run) load_initial_vectors(context);
  complete_output();
  complete_training();
  complete_effort(context);
  check_options(training);
  if (!dry_run) check_checkpoints(training, reading, context);
}

void TrainRequest::complete_training() {
  if (training.hierarchical_softmax && !flags_->is_given("negative") && update.empty())
    training.negative = 0;
  if (flags_->is_given("buckets") && !training.subwords)
    throw UsageError("--buckets needs --subwords; add --subwords 3-6");
  const bool tunes_combining =
      flags_->is_given("combine-tokens") || flags_->is_given("combine-windows");
  if (tunes_combining && training.batching != Batching::kCombined)
    throw UsageError("--combine-tokens and --combine-windows need --batching combined");
  if (compare && training.profile)
    throw UsageError(
        "--profile cannot go with --compare: it watches the CPU's threads; leave one out");

  if (format_ == VectorFormat::kFastText && has_position_blocks(training)) {
    throw UsageError(
        fmt::format("--format fasttext cannot go with --model {}: fastText has only skipgram and "
                    "cbow; choose --format word2vec",
                    std::get<std::string>(flags_->at("model").value())));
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
