#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wordwarp/corpus.hpp"
#include "wordwarp/options.hpp"
#include "wordwarp/train.hpp"

namespace wordwarp::cli {

/// What the user asked `train` for.
class TrainRequest {
 public:
  std::vector<std::string> corpus;
  std::string output;
  std::string vocabulary_output;
  std::string matrix_output;
  std::string report;
  std::string update;
  std::string initial_vectors;
  bool compare = false;
  bool dry_run = false;
  bool count_only = false;
  bool end_marker = false;
  std::size_t classes = 0;
  CorpusOptions reading;
  TrainOptions training;

  void declare(Options& flags);
  /// Chooses the output and its format if they were left open, and refuses what cannot work. It
  /// checks no device, since that is slow and `EarlyStart` does it while the text is read.
  void complete(const Context& context);
  /// Whether `settle_effort` is to choose the epochs from the corpus's size.
  [[nodiscard]] bool chooses_effort() const { return chooses_effort_; }
  /// Chooses the epochs and the subsampling, or else may advise on them. It tells the user.
  void settle_effort(const Corpus& read, const Context& context);

  [[nodiscard]] VectorFormat format() const {
    return format_.value_or(VectorFormat::kWord2vecBinary);
  }
  [[nodiscard]] bool has_checkpoint() const;
  [[nodiscard]] const Options& flags() const { return *flags_; }

 private:
  void take_defaults_from_update(const Context& context);
  void load_initial_vectors(const Context& context);
  void declare_automatic_effort(Options& flags);
  void complete_effort(const Context& context);
  void complete_training();
  void complete_output();

  Options* flags_ = nullptr;
  std::optional<VectorFormat> format_;
  bool chooses_effort_ = false;
  bool advises_effort_ = false;
};

}  // namespace wordwarp::cli
