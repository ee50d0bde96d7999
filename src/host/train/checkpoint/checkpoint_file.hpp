#pragma once

#include <memory>
#include <string>

#include "corpus/corpus_data.hpp"
#include "io/container.hpp"
#include "train/checkpoint/settings.hpp"
#include "train/run/run_state.hpp"
#include "wordwarp/checkpoint.hpp"
#include "wordwarp/output_file.hpp"

/// The stored form of a run; docs/formats.md describes it.
namespace wordwarp::training {

/// Replaces the options' checkpoint, whole or not at all. The job's weights must be up to date.
void write_checkpoint(const Job& job, const corpus::CorpusData& corpus, const RunState& state);

/// Makes a checkpoint in memory or, if it is large, in a temporary file.
Checkpoint copy_model(const Job& job, const corpus::CorpusData& corpus, const RunState& state);

/// The size of a checkpoint's weights, which is a little less than that of its file.
std::uint64_t checkpoint_bytes(const TrainOptions& options, const Layout& layout);

class CheckpointFile {
 public:
  /// Checks every byte, and that the parts fit each other.
  CheckpointFile(const std::string& path, const Context& context);
  explicit CheckpointFile(std::shared_ptr<io::Spool> spool);

  using NamedSections = std::vector<std::pair<std::string, std::string_view>>;
  /// Writes a copy with these notes. `more` are extra sections, which the programs do not read.
  void save(OutputFile& file, std::string_view notes, const NamedSections& more = {}) const;
  [[nodiscard]] const io::Container& container() const { return container_; }

  [[nodiscard]] const std::string& path() const { return container_.path(); }
  [[nodiscard]] std::string_view notes() const;
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const RunState& state() const { return state_; }
  [[nodiscard]] bool is_finished() const { return state_.is_finished(settings_.training.epochs); }
  /// The length of the id stream that it was trained on.
  [[nodiscard]] std::uint64_t tokens() const { return tokens_; }
  [[nodiscard]] std::shared_ptr<const corpus::Vocabulary> vocabulary() const { return vocabulary_; }

  /// Copies in the rows of its words and buckets. The job's model must have the same shape, and
  /// `words` all of its words. The tree's rows follow only if `has_same_tree`.
  void load_weights(const Job& job, const base::WordList& words, bool has_same_tree) const;
  [[nodiscard]] Vectors vectors(const Context& context) const;

 private:
  void read_parts();
  void read_settings();
  void read_state();
  void read_vocabulary();
  void check_weight_sizes() const;

  io::Container container_;
  Settings settings_;
  RunState state_;
  std::uint64_t tokens_ = 0;
  std::shared_ptr<corpus::Vocabulary> vocabulary_ = std::make_shared<corpus::Vocabulary>();
};

}  // namespace wordwarp::training
