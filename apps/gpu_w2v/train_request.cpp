#include "gpu_w2v/train_request.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <set>

#include "text/unicode.hpp"
#include "train/limits.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) { return text::to_lower(path.extension().string()); }

bool names_compression(const fs::path& path) {
  return std::set<std::string>{".gz", ".bz2", ".xz", ".zst", ".zip"}.contains(extension_of(path));
}

/// "ptbr" for ptbr.txt.gz; a folder's whole name; "vectors" for a pipe.
std::string stem_of(const std::string& corpus) {
  std::error_code error;
  fs::path name = fs::path(corpus).filename();
  if (corpus == "-" || corpus.starts_with("/dev/") || corpus.starts_with("/proc/")) {
    name.clear();
  } else if (fs::is_directory(corpus, error)) {
    name = fs::canonical(corpus, error).filename();
  } else {
    name = (names_compression(name) ? name.stem() : name).stem();
  }
  return name.empty() ? "vectors" : name.string();
}

}  // namespace

Names<Model> model_names() { return {{"skipgram", Model::kSkipGram}, {"cbow", Model::kCbow}}; }

void TrainRequest::declare(Flags& flags) {
  constexpr std::uint64_t kAny = std::numeric_limits<std::uint64_t>::max();
  flags.section("Files");
  flags.texts("--corpus", "PATH", corpus, "Files, folders, archives, or - for standard input");
  flags.text("-o,--output", "FILE", output, "The vectors [the corpus's name with .bin]");
  flags.choice("--format", format,
               {{"word2vec", VectorFormat::kWord2vecBinary}, {"text", VectorFormat::kWord2vecText}},
               "Binary or text; .txt and .vec mean text");
  flags.text("--save-vocab", "FILE", vocabulary_output, "Write `word count` lines");
  flags.text("--report", "FILE", report, "Write settings, times and losses as JSON");

  flags.section("Training");
  flags.choice("--model", training.model, model_names(), "What predicts a word");
  flags.integer("--dim", training.dim, 1, training::kMaxDim, "Length of a vector");
  flags.integer("--window", training.window, 1, training::kMaxWindow, "Context words on each side");
  flags.integer("--negative", training.negative, 1, training::kMaxNegative,
                "Noise words for each prediction");
  flags.real("--sample", training.sample,
             "Thin out words more frequent than this; 0 is off [1e-3]");
  flags.integer("--min-count", reading.min_count, 0, kAny, "Leave out rarer words");
  flags.integer("--epochs", training.epochs, 1, training::kMaxEpochs, "Passes over the corpus");
  flags.real("--alpha", training.alpha, "First learning rate [0.025, or 0.05 for cbow]");
  flags.integer("--seed", training.seed, 0, kAny, "With --threads 1 on the CPU, fixes every byte");

  declare_text_flags(flags, reading.text);
  flags.size("--memory", reading.memory_bytes,
             "Word ids past this size go to a temporary file [128M]");
  declare_device_flags(flags, training.placement);
  flags.toggle("--compare", compare, "Train on the CPU and on the GPU, and print both times");
}

void TrainRequest::complete() {
  if (corpus.empty()) {
    throw UsageError("name the text to train on with --corpus; see `gpu_w2v --help`");
  }
  if (compare && training.placement.backend == Backend::kCpu) {
    throw UsageError("--compare uses both back ends; leave out --backend cpu");
  }
  if (output.empty()) {
    output = stem_of(corpus.front()) + (format == VectorFormat::kWord2vecText ? ".vec" : ".bin");
  }
  const std::string extension = extension_of(output);
  if (names_compression(output) || (!format && extension == ".npy")) {
    throw UsageError(
        fmt::format("cannot write {} files; name the output .bin, .txt or .vec, or give "
                    "--output - and pipe it on",
                    extension));
  }
  if (!format) {
    format = extension == ".txt" || extension == ".vec" ? VectorFormat::kWord2vecText
                                                        : VectorFormat::kWord2vecBinary;
  }
  refuse_shared_outputs({output, vocabulary_output, report, compare ? "-" : ""});
  check(training);
}

}  // namespace wordwarp::cli
