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
  /// Checks every byte.
  static Checkpoint open(const std::string& path, const Context& context = {});
  /// The model that `train` would start from.
  static Checkpoint untrained(const Corpus& corpus, const TrainOptions& options,
                              const Context& context = {});
  /// `notes` are the caller's own. The caller commits the file.
  void save(OutputFile& file, std::string_view notes = {}) const;

  /// Whether all its epochs were trained.
  [[nodiscard]] bool is_finished() const;
  /// The one in which it stopped, from 1.
  [[nodiscard]] int epoch() const;
  [[nodiscard]] std::string_view notes() const;
  /// The run's own, and they keep its words.
  [[nodiscard]] CorpusOptions corpus_options() const;
  /// The run's own, with this as their `start`.
  [[nodiscard]] TrainOptions train_options() const;
  [[nodiscard]] Vectors vectors(const Context& context = {}) const;

  /// For the library's own use.
  [[nodiscard]] const training::CheckpointFile& file() const { return *file_; }
  explicit Checkpoint(std::shared_ptr<const training::CheckpointFile> file)
      : file_(std::move(file)) {}

 private:
  std::shared_ptr<const training::CheckpointFile> file_;
};

}  // namespace wordwarp
