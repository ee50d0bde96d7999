#include <vector>

#include "train/merge/exchange.hpp"

namespace wordwarp::training {
namespace {

class Allreduce final : public Exchange {
 public:
  Allreduce(const Job& job, sync::Communicator& ranks) : shape_(job.weights), ranks_(&ranks) {}

  [[nodiscard]] Answer answers_with() const override { return Answer::kChanges; }

  void start(const Selection& rows, Replicas& replicas, const MergeRule& /*rule*/,
             std::uint64_t meeting) override {
    values_->resize(rows.floats(*shape_) + 1);
    replicas.fetch_sum(records());
    values_->back() = meeting > 0 ? 1 : 0;
    ranks_->start_sum(values_);
  }

  Reply wait(std::uint64_t /*next_meeting*/) override {
    ranks_->wait_for_sum();
    return {records(), values_->back() > 0};
  }

 private:
  [[nodiscard]] std::span<float> records() const { return {values_->data(), values_->size() - 1}; }

  const Weights* shape_;
  sync::Communicator* ranks_;
  /// The records, then the number of ranks that ask for a meeting.
  std::shared_ptr<std::vector<float>> values_ = std::make_shared<std::vector<float>>();
};

}  // namespace

std::unique_ptr<Exchange> make_allreduce(const Job& job, sync::Communicator& ranks) {
  return std::make_unique<Allreduce>(job, ranks);
}

}  // namespace wordwarp::training
