// One gradient step of the logistic loss for a tile's inputs X and some targets Y, in which each
// pair has a weight W, negative if the pair is false:
//
//   G = alpha W / (1 + exp(sign(W) Y X')),   X += G' Y,   Y += G X
//
// One thread takes the step, four rows at a time. In G a SIMD lane belongs to an input, and in the
// updates to a column. The file is compiled once for each SIMD target.
#if defined(WORDWARP_TRAIN_CPU_DENSE_STEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WORDWARP_TRAIN_CPU_DENSE_STEP_INL
#undef WORDWARP_TRAIN_CPU_DENSE_STEP_INL
#else
#define WORDWARP_TRAIN_CPU_DENSE_STEP_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <numbers>
#include <span>

#include "train/cpu/logistic-inl.hpp"
#include "train/cpu/rows-inl.hpp"
#include "train/cpu/tile_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::training::HWY_NAMESPACE {

using base::HWY_NAMESPACE::load_once;
using base::HWY_NAMESPACE::sums_in_blocks;

class DenseStepper {
 public:
  DenseStepper(std::size_t dim, float alpha, TileScratch& scratch)
      : blocks_(hwy::DivCeil(dim, kBlock)),
        vectors_(hwy::DivCeil(dim, kLanes)),
        packed_(scratch.packed.padded().data()),
        gradients_(scratch.gradients.padded().data()),
        changes_(&scratch.input_changes),
        bf16_(scratch.bf16 ? &*scratch.bf16 : nullptr),
        alpha_(alpha) {}

  /// Takes one step, and meanwhile fetches the `upcoming` rows into the cache.
  void train(const DenseExample& example, std::span<const float* const> upcoming) {
    upcoming_ = {upcoming, vectors_ * kLanes,
                 hwy::DivCeil(upcoming.size(), 3 * example.target_count / kGroupRows)};
    if constexpr (HWY_TARGET == HWY_AVX3) {
      if (bf16_ != nullptr) {
        bf16_->score(example, gradients_, upcoming_);
        scores_to_gradients(example);
        return bf16_->update(example, gradients_, upcoming_);
      }
    }
    pack_inputs(example);
    score(example);
    scores_to_gradients(example);
    sum_input_changes(example);
    move_targets(example);
    move_inputs(example);
  }

  [[nodiscard]] double loss() const { return loss_; }

 private:
  /// The lanes that can be summed with cheap shuffles.
  static constexpr std::size_t kBlock = std::min<std::size_t>(4, kLanes);
  static constexpr bool kHas32Registers = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON;
  static constexpr std::size_t kScoredAtOnce = kHas32Registers ? 4 : 2;
  static constexpr std::size_t kMostVectors = kHas32Registers ? 5 : 3;

  /// Each packed vector has the same block of columns from several inputs. They are so ordered that
  /// `sums_in_blocks` leaves each input's score in the lane of its own number.
  HWY_NOINLINE void pack_inputs(const DenseExample& example) const {
    for (std::size_t i = 0; i < hwy::RoundUpTo(example.input_count, kLanes); ++i) {
      const std::size_t lane = i % kLanes;
      const float* from = example.inputs[i];
      float* to = packed_ + ((i - lane) * blocks_ * kBlock) + (lane % kBlock * kLanes) +
                  (lane / kBlock * kBlock);
#pragma GCC unroll 4
      for (std::size_t b = 0, blocks = blocks_; b < blocks; ++b)
        std::memcpy(to + (b * kBlock * kLanes), from + (b * kBlock), kBlock * sizeof(float));
    }
  }

  HWY_NOINLINE void score(const DenseExample& example) {
    for (std::size_t group = 0; group < example.target_count; group += kGroupRows) {
      upcoming_.fetch_some();
      const RowRange reach = example.reach[group / kGroupRows];
      for (std::size_t i = reach.first / kLanes * kLanes; i < reach.end; i += kLanes) {
        for (std::size_t k = group; k < group + kGroupRows; k += kScoredAtOnce) {
          score_some(packed_ + (i * blocks_ * kBlock), &example.targets[k],
                     gradients_ + (k * kTileInputs) + i);
        }
      }
    }
  }

  HWY_INLINE void score_some(const float* packed, float* const* targets, float* scores) const {
    const Floats d;
    Vector sums[kScoredAtOnce][kBlock];
    for (auto& of_target : sums) {
      for (Vector& sum : of_target) sum = hn::Zero(d);
    }
    std::size_t j = 0;
    do {
      Vector inputs[kBlock];
      for (std::size_t v = 0; v < kBlock; ++v) inputs[v] = load_once(packed + (v * kLanes));
      for (std::size_t k = 0; k < kScoredAtOnce; ++k) {
        const Vector target = hn::LoadDup128(d, targets[k] + j);
        for (std::size_t v = 0; v < kBlock; ++v)
          sums[k][v] = hn::MulAdd(inputs[v], target, sums[k][v]);
      }
      packed += kBlock * kLanes;
      j += kBlock;
    } while (j < blocks_ * kBlock);
    for (std::size_t k = 0; k < kScoredAtOnce; ++k)
      hn::Store(sums_in_blocks(sums[k]), d, scores + (k * kTileInputs));
  }

  HWY_NOINLINE void scores_to_gradients(const DenseExample& example) {
    const Floats d;
    const Vector alpha = hn::Set(d, alpha_);
    Vector loss = hn::Zero(d);
    for (std::size_t group = 0; group < example.target_count; group += kGroupRows) {
      upcoming_.fetch_some();
      const RowRange reach = example.reach[group / kGroupRows];
      for (std::size_t i = 0; i < kTileInputs; i += kLanes) {
        float* const gradients = gradients_ + (group * kTileInputs) + i;
        if (i + kLanes <= reach.first || i >= reach.end) {
          for (std::size_t k = 0; k < kGroupRows; ++k)
            hn::Store(hn::Zero(d), d, gradients + (k * kTileInputs));
          continue;
        }
#pragma GCC unroll 4
        for (std::size_t k = 0; k < kGroupRows; ++k) {
          float* const at = gradients + (k * kTileInputs);
          const Vector weight = hn::Load(d, example.weights[group + k] + i);
          const Vector sign = hn::And(weight, hn::SignBit(d));
          const Vector e = odds_against(hn::Xor(hn::Load(d, at), sign));
          const Vector denominator = hn::Add(e, hn::Set(d, 1));
          hn::Store(hn::Div(hn::Mul(e, hn::Mul(weight, alpha)), denominator), d, at);
          loss = hn::MulAdd(hn::Abs(weight), log2(denominator), loss);
        }
      }
    }
    loss_ += std::numbers::ln2 * hn::GetLane(hn::SumOfLanes(d, loss));
  }

  /// Cuts a row into parts that fit the registers, as equal as can be.
  template <typename Visit>
  HWY_INLINE void for_each_part(const Visit& visit) const {
    std::size_t done = 0;
    for (std::size_t parts = hwy::DivCeil(vectors_, kMostVectors); parts > 0; --parts) {
      const std::size_t size = hwy::DivCeil(vectors_ - done, parts);
      with_constant<kMostVectors>(size,
                                  [&](auto vectors) HWY_ATTR { visit(vectors, done * kLanes); });
      done += size;
    }
  }

  /// Makes a group of sums of the rows in `range`, and calls `take(s, vectors)` with each.
  /// Row `r` enters sum `s` times `factors[r * kRowStep + s * kSumStep]`.
  template <std::size_t kVectors, std::size_t kRowStep, std::size_t kSumStep, typename Take>
  static HWY_INLINE void sum_rows(float* const* rows, RowRange range, const float* factors,
                                  std::size_t column, const Take& take) {
    const Floats d;
    Vector sums[kGroupRows][kVectors];
    for (auto& of_row : sums) {
      for (Vector& sum : of_row) sum = hn::Zero(d);
    }
    std::size_t r = range.first;
    do {
      Vector values[kVectors];
      const float* const row = rows[r] + column;
      for (std::size_t v = 0; v < kVectors; ++v) values[v] = load_once(row + (v * kLanes));
#pragma GCC unroll 4
      for (std::size_t s = 0; s < kGroupRows; ++s) {
        const Vector factor = hn::Set(d, factors[(r * kRowStep) + (s * kSumStep)]);
        for (std::size_t v = 0; v < kVectors; ++v)
          sums[s][v] = hn::MulAdd(factor, values[v], sums[s][v]);
      }
    } while (++r < range.end);
#pragma GCC unroll 4
    for (std::size_t s = 0; s < kGroupRows; ++s) take(s, sums[s]);
  }

  /// Goes through the columns a part at a time, so that the targets' stay in the first-level cache.
  HWY_NOINLINE void sum_input_changes(const DenseExample& example) const {
    RowRange met[kTileInputs / kGroupRows];
    for (std::size_t i = 0; i < example.input_count; i += kGroupRows)
      met[i / kGroupRows] = example.targets_met_by(i);
    for_each_part([&](auto vectors, std::size_t column) HWY_ATTR {
      for (std::size_t i = 0; i < example.input_count; i += kGroupRows) {
        sum_rows<vectors, kTileInputs, 1>(
            example.targets.data(), met[i / kGroupRows], gradients_ + i, column,
            [&](std::size_t s, const Vector* sums) HWY_ATTR {
              float* const change = changes_->row(i + s).data() + column;
              for (std::size_t v = 0; v < vectors; ++v)
                hn::Store(sums[v], Floats(), change + (v * kLanes));
            });
      }
    });
  }

  HWY_NOINLINE void move_targets(const DenseExample& example) {
    for_each_part([&](auto vectors, std::size_t column) HWY_ATTR {
      for (std::size_t k = 0; k < example.target_count; k += kGroupRows) {
        if (column == 0) upcoming_.fetch_some();
        sum_rows<vectors, 1, kTileInputs>(
            example.inputs.data(), example.reach[k / kGroupRows], gradients_ + (k * kTileInputs),
            column, [&](std::size_t s, const Vector* sums) HWY_ATTR {
              const Vector rate = hn::Set(Floats(), example.target_rates[k + s]);
              float* const row = own_register(example.targets[k + s] + column);
              for (std::size_t v = 0; v < vectors; ++v) add_to(row + (v * kLanes), rate, sums[v]);
            });
      }
    });
  }

  HWY_NOINLINE void move_inputs(const DenseExample& example) const {
    for (std::size_t i = 0; i < example.input_count; ++i) {
      const Vector rate = hn::Set(Floats(), example.input_rates[i]);
      const float* const change = changes_->row(i).data();
      float* const row = example.inputs[i];
      for (std::size_t j = 0, end = vectors_ * kLanes; j < end; j += kLanes)
        add_to(row + j, rate, hn::Load(Floats(), change + j));
    }
  }

  /// Loads the row anew, because one word may occur twice in a step.
  static HWY_INLINE void add_to(float* at, Vector rate, Vector change) {
    hn::Store(hn::MulAdd(rate, change, hn::Load(Floats(), at)), Floats(), at);
  }

  std::size_t blocks_;
  std::size_t vectors_;
  float* packed_;
  float* gradients_;
  base::Matrix* changes_;
  Bf16Tiles* bf16_;
  float alpha_;
  double loss_ = 0;
  UpcomingRows upcoming_;
};

}  // namespace wordwarp::training::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
