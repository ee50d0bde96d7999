#pragma once

#include <memory>
#include <string>

#include "wordwarp/context.hpp"
#include "wordwarp/corpus.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp {

namespace training {
class CheckpointFile;
}

/// A run that `TrainOptions::checkpoint` saved. To train it further on new text, read that text
/// with `corpus_options()` and train with `train_options()`, changed as need be.
class Checkpoint {
 public:
  /// Checks every byte.
  static Checkpoint open(const std::string& path, const Context& context = {});

  /// Whether all its epochs were trained.
  [[nodiscard]] bool is_finished() const;
  /// The run's own, and they keep its words.
  [[nodiscard]] CorpusOptions corpus_options() const;
  /// The run's own, with `update` naming this file.
  [[nodiscard]] TrainOptions train_options() const;

 private:
  std::shared_ptr<const training::CheckpointFile> file_;
};

}  // namespace wordwarp
