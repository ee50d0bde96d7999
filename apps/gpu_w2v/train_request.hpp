#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/flag_groups.hpp"
#include "wordwarp/corpus.hpp"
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
  bool compare = false;
  bool dry_run = false;
  bool count_only = false;
  bool end_marker = false;
  std::size_t classes = 0;
  CorpusOptions reading;
  TrainOptions training;

  void declare(Flags& flags);
  /// Chooses the output and its format if they were left open, and refuses what cannot work.
  /// It looks at no device, since that takes time that reading can share.
  void complete(const Context& context);
  /// Whether the epochs wait for `settle_effort`.
  [[nodiscard]] bool chooses_effort() const { return chooses_effort_; }
  /// Chooses the epochs and the subsampling, or gives advice on them, and says so.
  void settle_effort(const Corpus& read, const Context& context);

  [[nodiscard]] VectorFormat format() const {
    return format_.value_or(VectorFormat::kWord2vecBinary);
  }
  [[nodiscard]] bool has_checkpoint() const;

 private:
  void declare_model_flags(Flags& flags);
  void declare_batching_flags(Flags& flags);
  void declare_cluster_flags(Flags& flags);
  void take_defaults_from_update(const Context& context);
  void declare_effort_flags(Flags& flags);
  void complete_effort(const Context& context);
  void complete_training();
  void complete_output();

  Flags* flags_ = nullptr;
  /// Flags whose meaning depends on others, if they were given.
  std::optional<VectorFormat> format_;
  std::optional<int> negative_;
  std::optional<double> sample_;
  /// 0 for `auto`.
  std::optional<int> epochs_;
  bool chooses_effort_ = false;
  bool advises_effort_ = false;
  std::uint32_t buckets_ = 0;
  int combine_tokens_ = 0;
  int combine_windows_ = 0;
};

}  // namespace wordwarp::cli
