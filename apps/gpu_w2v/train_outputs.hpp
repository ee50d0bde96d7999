#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu_w2v/train_report.hpp"
#include "gpu_w2v/vector_files.hpp"

namespace wordwarp::cli {

/// The files that `train` writes, opened before the work starts. In a cluster only rank 0 has them.
class TrainOutputs {
 public:
  TrainOutputs(const TrainRequest& request, const Context& context);

  /// Writes the vocabulary and reserves room for the vectors. `sentences` is the count of </s>.
  void prepare(const Corpus& corpus, std::uint64_t sentences);
  void save_model(const TrainResult& result, const Context& context);
  void save_report(const TrainOutcome& outcome);

 private:
  [[nodiscard]] std::optional<OutputFile> open_if_named(const std::string& path) const;

  const TrainRequest* request_;
  std::vector<std::string> inputs_;
  std::optional<VectorOutput> vectors_;
  std::optional<VectorOutput> matrix_;
  std::optional<OutputFile> classes_;
  std::optional<OutputFile> vocabulary_;
  std::optional<OutputFile> report_;
};

}  // namespace wordwarp::cli
