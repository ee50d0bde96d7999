#include "train/cpu/hand_over.hpp"

#include <cmath>
#include <numeric>

#include "base/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/cpu/hand_over.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "train/cpu/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::training::HWY_NAMESPACE {

/// With d = now - before and a the unit `axis`, stores in `to`, or adds to it:
///
///   across * d - (across - along) * (d . a) * a
///
/// If `axis` is null, the second term is left out.
void write_change(const float* now, const float* before, const float* axis, ChangeShares shares,
                  std::size_t columns, float* to, bool adds) {
  const Floats d;
  const auto change_at = [&](std::size_t j) HWY_ATTR {
    return hn::Sub(hn::Load(d, now + j), hn::Load(d, before + j));
  };
  Vector excess = hn::Zero(d);
  if (axis != nullptr) {
    for (std::size_t j = 0; j < columns; j += kLanes)
      excess = hn::MulAdd(change_at(j), hn::LoadU(d, axis + j), excess);
    excess = hn::Mul(hn::SumOfLanes(d, excess), hn::Set(d, shares.across - shares.along));
  }
  for (std::size_t j = 0; j < columns; j += kLanes) {
    Vector change = hn::Mul(hn::Set(d, shares.across), change_at(j));
    if (axis != nullptr) change = hn::NegMulAdd(excess, hn::LoadU(d, axis + j), change);
    hn::Store(adds ? hn::Add(change, hn::Load(d, to + j)) : change, d, to + j);
  }
}

void add_row(const float* row, std::size_t columns, float* to) {
  const Floats d;
  for (std::size_t j = 0; j < columns; j += kLanes)
    hn::StoreU(hn::Add(hn::LoadU(d, to + j), hn::Load(d, row + j)), d, to + j);
}

}  // namespace wordwarp::training::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wordwarp::training {
namespace {

HWY_EXPORT(write_change);
HWY_EXPORT(add_row);

constexpr std::size_t kRowsAhead = 4;

/// The rows that a task claimed first are a sample of those that it uses most.
std::vector<float> direction_of_mean(const RowCopies& copies) {
  constexpr std::size_t kSampledRows = 128;
  std::vector<float> sum(copies.shared().stride());
  for (std::size_t i = 0; i < std::min(copies.rows().size(), kSampledRows); ++i)
    HWY_DYNAMIC_DISPATCH(add_row)(copies.before(i), sum.size(), sum.data());
  const float length = std::sqrt(std::inner_product(sum.begin(), sum.end(), sum.begin(), 0.0F));
  if (length == 0) return {};
  for (float& value : sum) value /= length;
  return sum;
}

}  // namespace

TaskChanges::TaskChanges(const RowCopies& copies, const RowCopies& met, const SharedRows& rule,
                         float alpha)
    : copies_(&copies), rule_(&rule), alpha_(alpha) {
  if (rule.tolerance_across > 1 && !rule.ceilings.empty()) axis_ = direction_of_mean(met);
}

void TaskChanges::write(std::size_t index, float* to, bool adds) const {
  ChangeShares shares = rule_->shares_of_change(rows()[index], alpha_);
  if (axis_.empty()) shares.across = shares.along;
  const float* const axis = shares.along < shares.across ? axis_.data() : nullptr;
  HWY_DYNAMIC_DISPATCH(write_change)
  (copies_->now(index), copies_->before(index), axis, shares, copies_->shared().columns(), to,
   adds);
}

void TaskChanges::add_to_home(const RowHome& home) const {
  base::Matrix one_row(1, copies_->shared().columns());
  const std::span<float> change = one_row.row(0);
  for (std::size_t i = 0; i < rows().size(); ++i) {
    const auto [values, share] = home(rows()[i]);
    if (share == 0) continue;
    store(i, change.data());
    for (std::size_t j = 0; j < change.size(); ++j) values[j] += share * change[j];
  }
}

void TaskChanges::add_to_shared(WorkerWatch* watch) const {
  if (copies_->home() != nullptr) return add_to_home(*copies_->home());
  base::Matrix& shared = copies_->shared();
  for (std::size_t i = 0; i < rows().size(); ++i) {
    if (i + kRowsAhead < rows().size())
      base::prefetch_row_to_write(shared.row(rows()[i + kRowsAhead]).data(), shared.columns());
    float* const row = shared.row(rows()[i]).data();
    write(i, row, true);
    if (watch != nullptr) watch->write(row);
  }
}

void HeldChanges::take(const TaskChanges& changes) {
  const std::span<const std::uint32_t> rows = changes.rows();
  if (rows.size() > changes_.rows()) changes_.resize_rows(rows.size() + (rows.size() / 8));
  rows_.resize(rows.size());
  starts_.fill(0);
  for (const std::uint32_t row : rows) ++starts_[(row % kBins) + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::array next = starts_;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint32_t at = next[rows[i] % kBins]++;
    rows_[at] = rows[i];
    // The bin's next place is needed some rows later, by when it has arrived.
    if (at + 1 < rows.size())
      base::prefetch_row_to_write(changes_.row(at + 1).data(), changes_.columns());
    changes.store(i, changes_.row(at).data());
  }
}

void HeldChanges::add_bin(std::size_t bin) const {
  constexpr std::size_t kFarAhead = 8;
  const std::size_t end = starts_[bin + 1];
  for (std::size_t i = starts_[bin], fetched = i; i < end; ++i) {
    for (; fetched < std::min(end, i + kFarAhead); ++fetched) {
      base::prefetch_row(changes_.row(fetched).data(), changes_.columns());
      base::prefetch_row_to_write(shared_->row(rows_[fetched]).data(), shared_->columns());
    }
    HWY_DYNAMIC_DISPATCH(add_row)
    (changes_.row(i).data(), changes_.columns(), shared_->row(rows_[i]).data());
  }
}

}  // namespace wordwarp::training
#endif
