#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "wordwarp/context.hpp"
#include "wordwarp/corpus.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp {

namespace training {
class CheckpointFile;
}

/// A whole model, as a run left it. To train it further, read new text with `corpus_options()` and
/// train with `train_options()`, changed as need be. Immutable; copies share the data.
class Checkpoint {
 public:
  /// Opens a checkpoint file and verifies all its checksums. Throws `InputError` if the file is
  /// unreadable, damaged or no checkpoint.
  static Checkpoint open(const std::string& path, const Context& context = {});
  /// Returns the model that `train` would start from. Throws as `check_options` and `check_memory`
  /// do.
  static Checkpoint untrained(const Corpus& corpus, const TrainOptions& options,
                              const Context& context = {});
  /// Writes the model, with `notes` as free text that `notes()` gives back. The caller commits the
  /// file.
  void save(OutputFile& file, std::string_view notes = {}) const;

  /// Whether the run trained all its epochs.
  [[nodiscard]] bool is_finished() const;
  /// The epoch in which the run stopped, counted from 1.
  [[nodiscard]] int epoch() const;
  /// The text that was given to `save`.
  [[nodiscard]] std::string_view notes() const;
  /// The options that the run read its text with, set so that a new corpus keeps all the model's
  /// words.
  [[nodiscard]] CorpusOptions corpus_options() const;
  /// The options that the run trained with, and this checkpoint as their `start`.
  [[nodiscard]] TrainOptions train_options() const;
  /// The model's word vectors.
  [[nodiscard]] Vectors vectors(const Context& context = {}) const;

  /// For the library's own use.
  [[nodiscard]] const training::CheckpointFile& file() const { return *file_; }
  explicit Checkpoint(std::shared_ptr<const training::CheckpointFile> file)
      : file_(std::move(file)) {}

 private:
  std::shared_ptr<const training::CheckpointFile> file_;
};

}  // namespace wordwarp
