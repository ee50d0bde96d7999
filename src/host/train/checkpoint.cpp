#include "wordwarp/checkpoint.hpp"

#include "train/checkpoint_file.hpp"

namespace wordwarp {

Checkpoint Checkpoint::open(const std::string& path, const Context& context) {
  Checkpoint checkpoint;
  checkpoint.file_ = std::make_shared<training::CheckpointFile>(path, context);
  return checkpoint;
}

bool Checkpoint::is_finished() const { return file_->is_finished(); }

CorpusOptions Checkpoint::corpus_options() const {
  CorpusOptions options = file_->settings().reading;
  options.known = file_->vocabulary();
  return options;
}

TrainOptions Checkpoint::train_options() const {
  TrainOptions options = file_->settings().training;
  options.update = file_->path();
  return options;
}

}  // namespace wordwarp
