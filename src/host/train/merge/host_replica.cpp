#include <algorithm>
#include <vector>

#include "base/parallel.hpp"
#include "train/merge/replicas.hpp"

namespace wordwarp::training {
namespace {

base::Matrix copy_of(const base::Matrix& matrix) {
  base::Matrix copy(matrix.rows(), matrix.columns());
  std::ranges::copy(matrix.padded(), copy.padded().begin());
  return copy;
}

class HostReplica final : public Replicas {
 public:
  HostReplica(Weights& weights, unsigned threads)
      : weights_(&weights),
        agreed_{copy_of(weights.input), copy_of(weights.output)},
        threads_(threads) {}

  void pack(const Selection& rows) override {
    rows_ = rows;
    sent_.resize(rows.floats(*weights_));
    for_each_row([&](std::span<float> row, const float* agreed, std::size_t at) {
      float* record = &sent_[at];
#pragma omp simd
      for (std::size_t j = 0; j < row.size(); ++j) record[j] = row[j] - agreed[j];
      record[row.size()] = square_of(record, row.size());
    });
  }

  [[nodiscard]] bool is_asynchronous() const override { return false; }
  void fetch_sum(std::span<float> sum) override { std::ranges::copy(sent_, sum.begin()); }

  void apply(std::span<const float> answer, Answer kind, const MergeRule& rule) override {
    for_each_row([&](std::span<float> row, float* agreed, std::size_t at) {
      const float* record = &answer[at];
      const float* sent = &sent_[at];
      const std::size_t columns = row.size();
      const bool adds = kind == Answer::kChanges;
      const float scale = adds ? rule.scale(record[columns], square_of(record, columns)) : 1;
      const float kept = adds ? 1 : 0;
#pragma omp simd
      for (std::size_t j = 0; j < columns; ++j) {
        const float unsent = row[j] - agreed[j] - sent[j];
        agreed[j] = (kept * agreed[j]) + (scale * record[j]);
        row[j] = agreed[j] + unsent;
      }
    });
  }

  void apply_own_sum(const MergeRule& rule) override { apply(sent_, Answer::kChanges, rule); }

 private:
  /// Calls `visit(row, its agreed values, the place of its record)`.
  template <typename Visit>
  void for_each_row(const Visit& visit) {
    constexpr std::size_t kRowsPerTask = 512;
    const std::uint32_t inputs = rows_.input.size();
    const std::size_t input_floats = rows_.input_floats(*weights_);
    base::parallel_ranges(
        inputs + rows_.output.size(), kRowsPerTask, threads_,
        [&](std::size_t begin, std::size_t end) {
          for (auto i = static_cast<std::uint32_t>(begin); i < end; ++i) {
            const bool is_input = i < inputs;
            base::Matrix& matrix = is_input ? weights_->input : weights_->output;
            const std::uint32_t index = is_input ? i : i - inputs;
            const std::uint32_t row = (is_input ? rows_.input : rows_.output)[index];
            visit(matrix.row(row), (is_input ? agreed_.input : agreed_.output).row(row).data(),
                  (is_input ? 0 : input_floats) + (index * (matrix.columns() + kRecordTrailer)));
          }
        });
  }

  Weights* weights_;
  Weights agreed_;
  unsigned threads_;
  Selection rows_;
  std::vector<float> sent_;
};

}  // namespace

std::unique_ptr<Replicas> make_host_replica(Weights& weights, unsigned threads) {
  return std::make_unique<HostReplica>(weights, threads);
}

}  // namespace wordwarp::training
