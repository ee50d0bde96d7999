// CBOW with pooled negatives. With c(i) the rows of a context, and y(k) those of the centre (label
// 1) and its negatives (label 0):
//
//   x = the mean of the c(i),   g(k) = alpha * (label(k) - sigmoid(x . y(k)))
//   c(i) += sum of g(k) y(k),   y(k) += g(k) x
//
// One thread takes four windows and six targets at a time. SIMD lanes run along the columns, but
// for the sigmoid, where each lane has one pair.

#include "train/cpu/mean_kernel.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/cpu/mean_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "train/cpu/logistic-inl.hpp"
#include "train/cpu/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::training::HWY_NAMESPACE {

/// A row's columns are taken in parts of this many SIMD vectors, and a last part of `kLastPart`.
constexpr std::size_t kPart = 8;
/// The lists of rows are padded by this many entries, so that fetching ahead needs no check.
constexpr std::size_t kRowsAhead = 2 * kMeansAtOnce;

/// A window's work is one long chain, from the sum to the sigmoid and back. A few windows at a time
/// keep the core busy while each waits.
template <std::size_t kLastPart>
class MeanStepper {
 public:
  MeanStepper(const Job& job, const Workplace& place, MeanScratch& scratch)
      : last_column_((hwy::DivCeil(job.options->dim, kLanes) - kLastPart) * kLanes),
        stride_(scratch.rows.stride()),
        reach_(job.options->window),
        set_size_(job.options->negative),
        inputs_(scratch.inputs.data()),
        centres_(scratch.centres.data()),
        negatives_(scratch.negatives.data()),
        filler_(scratch.rows.row(0).data()),
        alpha_(place.alpha) {
    for (std::size_t i = 0; i < numbers_.size(); ++i) numbers_[i] = static_cast<float>(i % kSlots);
  }

  [[nodiscard]] double loss() const { return loss_.total(); }

  /// Trains the windows, and meanwhile fetches the new negatives of the `next` ones.
  HWY_INLINE void train(std::span<const Window> windows, std::span<const Window> next) {
    for (std::size_t i = 0; i < windows.size(); ++i) {
      fetch(inputs_[windows[i].centre + reach_ + kRowsAhead]);
      with_context(windows[i], [&](Rows context, auto vectors, std::size_t column)
                                   HWY_ATTR { average<vectors>(context, mean(i), column); });
    }
    for (std::size_t first = 0;; first += kGroup) {
      for (std::size_t i = 0; i < windows.size(); ++i) {
        if (first == 0) fetch(centres_[windows[i].centre + kRowsAhead]);
        choose_targets(windows[i], first, targets_[i]);
        score(i);
      }
      scores_to_gradients(windows.size(), first);
      if (first + kGroup > set_size_) break;
      for (std::size_t i = 0; i < windows.size(); ++i) {
        for_each_part([&](auto vectors, std::size_t column)
                          HWY_ATTR { move_mean<vectors>(i, column); });
      }
    }
    for (std::size_t i = 0; i < windows.size(); ++i) {
      if (i < next.size()) fetch_if_new(next[i].first_target);
      with_context(windows[i], [&](Rows context, auto vectors, std::size_t column)
                                   HWY_ATTR { move_context<vectors>(i, context, column); });
    }
  }

 private:
  /// Targets that a mean meets at once, and the lanes that their scores take up.
  static constexpr std::size_t kGroup = 6;
  static constexpr std::size_t kSlots = 8;
  using Targets = std::array<float*, kGroup>;

  [[nodiscard]] float* mean(std::size_t i) const { return filler_ + (((2 * i) + 1) * stride_); }
  [[nodiscard]] float* change_so_far(std::size_t i) const { return mean(i) + stride_; }

  HWY_INLINE void fetch(const float* row) const {
    for_each_part([&](auto vectors, std::size_t column) {
      for (std::size_t j = 0; j < vectors * kLanes; j += base::Matrix::kLineFloats)
        base::prefetch_to_write(row + column + j);
    });
  }

  /// A set that was used before is still in the second-level cache.
  HWY_INLINE void fetch_if_new(std::size_t set) {
    if (set < unseen_sets_) return;
    unseen_sets_ = set + set_size_;
    for (std::size_t k = 0; k < std::min(set_size_, 2 * kGroup); ++k) fetch(negatives_[set + k]);
  }

  /// Swaps the last row into the centre's place during the visit, so that the context is
  /// contiguous.
  template <typename Visit>
  HWY_INLINE void with_context(const Window& window, const Visit& visit) const {
    float* const own = std::exchange(inputs_[window.centre], inputs_[window.last]);
    const Rows context(inputs_ + window.first, window.context_size());
    for_each_part([&](auto vectors, std::size_t column)
                      HWY_ATTR { visit(context, vectors, column); });
    inputs_[window.centre] = own;
  }

  /// The centre is target 0, and the negatives follow.
  HWY_INLINE void choose_targets(const Window& window, std::size_t first, Targets& targets) const {
    float* const* const set = negatives_ + window.first_target;
    targets[0] = first == 0 ? centres_[window.centre] : set[first - 1];
    if (first + kGroup - 1 <= set_size_) {
      for (std::size_t k = 1; k < kGroup; ++k) targets[k] = set[first + k - 1];
    } else {
      for (std::size_t k = 1; k < kGroup; ++k)
        targets[k] = first + k <= set_size_ ? set[first + k - 1] : filler_;
    }
  }

  template <typename Visit>
  HWY_INLINE void for_each_part(const Visit& visit) const {
    for (std::size_t column = 0; column < last_column_; column += kPart * kLanes)
      visit(std::integral_constant<std::size_t, kPart>(), column);
    visit(std::integral_constant<std::size_t, kLastPart>(), last_column_);
  }

  template <std::size_t kVectors>
  static HWY_INLINE void load(const float* from, Vector* values) {
    for (std::size_t v = 0; v < kVectors; ++v) values[v] = hn::Load(Floats(), from + (v * kLanes));
  }

  template <std::size_t kVectors>
  static HWY_INLINE void add_to(float* to, const Vector* change) {
    const Floats d;
    to = own_register(to);
    for (std::size_t v = 0; v < kVectors; ++v)
      hn::Store(hn::Add(hn::Load(d, to + (v * kLanes)), change[v]), d, to + (v * kLanes));
  }

  template <std::size_t kVectors>
  static HWY_INLINE void average(Rows context, float* mean, std::size_t column) {
    const Floats d;
    Vector sums[kVectors];
    load<kVectors>(context[0] + column, sums);
    for (const float* row : context.subspan(1)) {
      row = own_register(row + column);
      for (std::size_t v = 0; v < kVectors; ++v)
        sums[v] = hn::Add(sums[v], hn::Load(d, row + (v * kLanes)));
    }
    const Vector share = hn::Set(d, 1.0F / static_cast<float>(static_cast<int>(context.size())));
    for (std::size_t v = 0; v < kVectors; ++v)
      hn::Store(hn::Mul(sums[v], share), d, mean + column + (v * kLanes));
  }

  HWY_INLINE void score(std::size_t i) {
    const Floats d;
    Vector sums[kSlots];
    for (Vector& sum : sums) sum = hn::Zero(d);
    for_each_part([&](auto vectors, std::size_t column) HWY_ATTR {
      Vector input[vectors];
      load<vectors>(mean(i) + column, input);
#pragma GCC unroll 6
      for (std::size_t k = 0; k < kGroup; ++k) {
        const float* const row = own_register(targets_[i][k] + column);
        for (std::size_t v = 0; v < vectors; ++v)
          sums[k] = hn::MulAdd(input[v], hn::Load(d, row + (v * kLanes)), sums[k]);
      }
    });
    base::HWY_NAMESPACE::store_four_sums(sums, &gradients_[i * kSlots]);
    base::HWY_NAMESPACE::store_four_sums(sums + 4, &gradients_[(i * kSlots) + 4]);
  }

  /// A slot with no target gets a gradient of 0.
  HWY_INLINE void scores_to_gradients(std::size_t windows, std::size_t first) {
    const Floats d;
    const Vector one = hn::Set(d, 1);
    const auto used = static_cast<int>(std::min(kGroup, set_size_ + 1 - first));
    for (std::size_t i = 0; i < windows * kSlots; i += kLanes) {
      const Vector number = hn::Load(d, &numbers_[i]);
      const Vector sign =
          hn::IfThenElse(hn::Eq(number, hn::Set(d, first == 0 ? 0 : -1)), one, hn::Neg(one));
      const auto is_used = hn::And(hn::Lt(number, hn::Set(d, static_cast<float>(used))),
                                   hn::FirstN(d, (windows * kSlots) - i));
      const Vector e =
          hn::IfThenElseZero(is_used, odds_against(hn::Mul(hn::Load(d, &gradients_[i]), sign)));
      const Vector denominator = hn::Add(e, one);
      hn::Store(hn::Div(hn::Mul(e, hn::Mul(sign, hn::Set(d, alpha_))), denominator), d,
                &gradients_[i]);
      loss_.add_log_of(denominator);
    }
  }

  /// Moves a window's targets, and adds to `change` how its mean should move.
  template <std::size_t kVectors>
  HWY_INLINE void move_targets(std::size_t i, std::size_t column, Vector* change) const {
    const Floats d;
    Vector input[kVectors];
    load<kVectors>(mean(i) + column, input);
#pragma GCC unroll 6
    for (std::size_t k = 0; k < kGroup; ++k) {
      const Vector gradient = hn::Set(d, gradients_[(i * kSlots) + k]);
      float* const row = own_register(targets_[i][k] + column);
      for (std::size_t v = 0; v < kVectors; ++v) {
        const Vector before = base::HWY_NAMESPACE::load_once(row + (v * kLanes));
        change[v] = hn::MulAdd(gradient, before, change[v]);
        hn::Store(hn::MulAdd(gradient, input[v], before), d, row + (v * kLanes));
      }
    }
  }

  /// Moves the targets and the mean itself, after every group of targets but the last.
  template <std::size_t kVectors>
  HWY_NOINLINE void move_mean(std::size_t i, std::size_t column) const {
    Vector change[kVectors];
    for (Vector& part : change) part = hn::Zero(Floats());
    move_targets<kVectors>(i, column, change);
    add_to<kVectors>(mean(i) + column, change);
    add_to<kVectors>(change_so_far(i) + column, change);
  }

  /// Each context word gets the mean's whole change.
  template <std::size_t kVectors>
  HWY_INLINE void move_context(std::size_t i, Rows context, std::size_t column) const {
    Vector change[kVectors];
    for (Vector& part : change) part = hn::Zero(Floats());
    if (set_size_ >= kGroup) {
      float* const so_far = change_so_far(i) + column;
      load<kVectors>(so_far, change);
      for (std::size_t v = 0; v < kVectors; ++v)
        hn::Store(hn::Zero(Floats()), Floats(), so_far + (v * kLanes));
    }
    move_targets<kVectors>(i, column, change);
    for (float* row : context) add_to<kVectors>(row + column, change);
  }

  LogSum loss_;
  HWY_ALIGN std::array<float, kMeansAtOnce * kSlots> gradients_{};
  /// For each slot, the number of its target within the group.
  HWY_ALIGN std::array<float, kMeansAtOnce * kSlots> numbers_{};
  std::array<Targets, kMeansAtOnce> targets_{};
  std::size_t last_column_;
  std::size_t stride_;
  std::size_t reach_;
  std::size_t set_size_;
  std::size_t unseen_sets_ = 0;
  float** inputs_;
  float* const* centres_;
  float* const* negatives_;
  float* filler_;
  float alpha_;
};

void tell_watch(std::span<const Window> windows, std::size_t set_size, const MeanScratch& scratch,
                WorkerWatch& watch) {
  for (const Window& window : windows) {
    for (std::uint32_t c = 0; c < window.context_size(); ++c)
      watch.write(scratch.inputs[window.context_at(c)]);
    watch.write(scratch.centres[window.centre]);
    for (std::size_t k = 0; k < set_size; ++k)
      watch.write(scratch.negatives[window.first_target + k]);
    watch.end_step();
  }
}

template <std::size_t kLastPart>
HWY_NOINLINE double train_with(const Job& job, std::span<const Window> windows,
                               const Workplace& place, MeanScratch& scratch) {
  MeanStepper<kLastPart> stepper(job, place, scratch);
  const auto take_some = [&] {
    const std::span<const Window> some = windows.first(std::min(kMeansAtOnce, windows.size()));
    windows = windows.subspan(some.size());
    return some;
  };
  for (std::span<const Window> next = take_some(); !next.empty();) {
    const std::span<const Window> some = std::exchange(next, take_some());
    stepper.train(some, next);
    if (place.watch != nullptr) tell_watch(some, job.options->negative, scratch, *place.watch);
  }
  return stepper.loss();
}

Loss train_all(const Job& job, const PooledWindows& windows, const Workplace& place,
               MeanScratch& scratch) {
  float* const filler = scratch.rows.row(0).data();
  place.input.find_all(windows.words(), scratch.inputs);
  scratch.inputs.resize(scratch.inputs.size() + job.options->window + kRowsAhead, filler);
  place.output.find_all(windows.words(), scratch.centres);
  scratch.centres.resize(scratch.centres.size() + kRowsAhead, filler);
  place.output.find_all(windows.negatives(), scratch.negatives);
  place.phase->enter(Phase::kArithmetic);
  Loss loss{.predictions = windows.all().size()};
  with_constant<kPart>(((hwy::DivCeil(job.options->dim, kLanes) - 1) % kPart) + 1,
                       [&](auto last_part) HWY_ATTR {
                         loss.sum = train_with<last_part>(job, windows.all(), place, scratch);
                       });
  return loss;
}

}  // namespace wordwarp::training::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wordwarp::training {

HWY_EXPORT(train_all);

bool suits_mean_kernel(const TrainOptions& options) {
  return options.batching == Batching::kPool && join_of(options) == Join::kMean &&
         !options.subwords && !options.hierarchical_softmax;
}

Loss train_means(const Job& job, const PooledWindows& windows, const Workplace& place,
                 MeanScratch& scratch) {
  return HWY_DYNAMIC_DISPATCH(train_all)(job, windows, place, scratch);
}

}  // namespace wordwarp::training
#endif
