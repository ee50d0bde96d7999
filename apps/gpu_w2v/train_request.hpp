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
  std::optional<VectorFormat> format;
  std::string vocabulary_output;
  std::string matrix_output;
  std::string report;
  bool compare = false;
  CorpusOptions reading;
  TrainOptions training;

  void declare(Flags& flags);
  /// Chooses the output and its format if they were left open, and refuses what cannot work.
  void complete(const Context& context);

 private:
  void declare_model_flags(Flags& flags);
  void declare_batching_flags(Flags& flags);
  void declare_cluster_flags(Flags& flags);
  void take_defaults_from_update(const Context& context);
  void complete_training();
  void complete_output();

  Flags* flags_ = nullptr;
  /// Flags whose meaning depends on others, if they were given.
  std::optional<int> negative_;
  std::uint32_t buckets_ = 0;
  int combine_tokens_ = 0;
  int combine_windows_ = 0;
};

Names<std::optional<VectorFormat>> format_names();
/// Word2vec text for .txt and .vec, and otherwise binary.
VectorFormat format_by_name(const std::string& path);

}  // namespace wordwarp::cli
