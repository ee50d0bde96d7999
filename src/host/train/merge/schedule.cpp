#include "train/merge/schedule.hpp"

#include <algorithm>
#include <bit>

#include "base/stretch.hpp"

namespace wordwarp::training {
namespace {

constexpr std::uint64_t kFirstTierWords = 1024;
constexpr std::uint64_t kLeastMergesPerEpoch = 4;

/// More replicas drift further apart in a round, and so get more. A large job gets enough that a
/// round is seconds for one thread, since an interruption is answered only between rounds.
std::uint64_t choose_rounds(const Job& job, std::size_t replicas) {
  if (job.options->merges_per_epoch > 0) return job.options->merges_per_epoch;
  constexpr std::uint64_t kRoundsPerReplica = 8;
  constexpr std::uint64_t kLeastTokensPerRound = 64;
  constexpr double kFlopsPerRound = 2e11;
  const double flops = static_cast<double>(job.tokens) * job.tables->kept_share() *
                       flops_per_window(*job.options) / static_cast<double>(replicas);
  const std::uint64_t rounds = std::max(std::min<std::uint64_t>(kRoundsPerReplica * replicas, 256),
                                        static_cast<std::uint64_t>(flops / kFlopsPerRound));
  return std::min(rounds, (job.tokens / kLeastTokensPerRound) + 1);
}

}  // namespace

Schedule::Schedule(const Job& job, std::size_t replicas)
    : shape_(job.weights),
      words_(job.tables->words()),
      rounds_(choose_rounds(job, replicas)),
      last_tier_(std::min<unsigned>(
          static_cast<unsigned>(std::bit_width(rounds_ / kLeastMergesPerEpoch / 2)),
          RowSlices::kMost - 1)) {
  for (std::uint64_t round = 0; round < (1U << last_tier_); ++round)
    most_floats_ = std::max(most_floats_, at(round).floats(*shape_));
}

RowSlices Schedule::slices_at(std::uint64_t round, std::uint64_t rows) const {
  const std::uint64_t first_tier = kFirstTierWords * rows / words_;
  RowSlices slices{};
  std::uint64_t begin = 0;
  for (unsigned tier = 0; tier <= last_tier_; ++tier) {
    const std::uint64_t end = tier == last_tier_ ? rows : std::min(rows, first_tier << tier);
    const base::Stretch slice = base::Stretch{begin, end}.part(round % (1U << tier), 1U << tier);
    slices.firsts[tier] = static_cast<std::uint32_t>(slice.begin);
    slices.counts[tier] = static_cast<std::uint32_t>(slice.size());
    begin = end;
  }
  return slices;
}

Selection Schedule::at(std::uint64_t round) const {
  return {slices_at(round, shape_->input.rows()), slices_at(round, shape_->output.rows())};
}

std::vector<Selection> Schedule::everything() const {
  std::vector<Selection> all;
  for (const auto& [matrix, side] :
       {std::pair{&shape_->input, &Selection::input}, {&shape_->output, &Selection::output}}) {
    const std::size_t at_once = most_floats_ / (matrix->columns() + kRecordTrailer);
    for (std::size_t first = 0; first < matrix->rows(); first += at_once) {
      all.emplace_back().*
          side = {{static_cast<std::uint32_t>(first)},
                  {static_cast<std::uint32_t>(std::min(at_once, matrix->rows() - first))}};
    }
  }
  return all;
}

}  // namespace wordwarp::training
