#include "wordwarp/checkpoint.hpp"

#include "train/checkpoint/checkpoint_file.hpp"
#include "train/options.hpp"
#include "train/run/driver.hpp"

namespace wordwarp {

Checkpoint Checkpoint::open(const std::string& path, const Context& context) {
  return Checkpoint(std::make_shared<training::CheckpointFile>(path, context));
}

Checkpoint Checkpoint::untrained(const Corpus& corpus, const TrainOptions& options,
                                 const Context& context) {
  check_options(options);
  check_memory(corpus, options, context);
  return training::first_weights(corpus, options, context);
}

void Checkpoint::save(OutputFile& file, std::string_view notes) const { file_->save(file, notes); }

bool Checkpoint::is_finished() const { return file_->is_finished(); }
int Checkpoint::epoch() const { return static_cast<int>(file_->state().epoch()); }
std::string_view Checkpoint::notes() const { return file_->notes(); }

CorpusOptions Checkpoint::corpus_options() const {
  CorpusOptions options = file_->settings().reading;
  options.known = file_->vocabulary();
  return options;
}

TrainOptions Checkpoint::train_options() const {
  TrainOptions options = file_->settings().training;
  options.start = std::make_shared<Checkpoint>(*this);
  return options;
}

Vectors Checkpoint::vectors(const Context& context) const { return file_->vectors(context); }

}  // namespace wordwarp
