#include "train/cpu/kernel.hpp"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/cpu/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "train/cpu/step-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::training::HWY_NAMESPACE {

/// The input rows around the current centre. A word that other threads are likely to hold too gets
/// a private copy, loaded once and written back once, as a delta. Any other is used where it lies.
class Ring {
 public:
  Ring(std::span<const std::uint32_t> words, base::Matrix& input, KernelScratch& scratch)
      : words_(words),
        input_(input.padded().data()),
        stride_(input.stride()),
        columns_(hwy::RoundUpTo(input.columns(), kLanes)),
        contended_words_(scratch.contended_words),
        copies_(scratch.rows.padded().data()),
        rows_(scratch.ring.data()),
        size_(scratch.ring.size() / 2) {}

  /// The rows of the window from its first word on. Centres must not go backwards.
  HWY_INLINE float** rows_of(const Window& window) {
    const std::size_t end = std::min(window.centre + (size_ / 2) + 1, words_.size());
    while (loaded_ < end) advance();
    const std::size_t slot = slot_ + size_ - (loaded_ - window.first);
    return rows_ + (slot >= size_ ? slot - size_ : slot);
  }

  void write_all_back() {
    for (std::size_t at = loaded_ - std::min(loaded_, size_); at < loaded_; ++at)
      write_back(at, at % size_);
  }

 private:
  static constexpr std::size_t kPrefetchAhead = 2;

  [[nodiscard]] float* shared_row(std::size_t at) const { return input_ + (words_[at] * stride_); }

  HWY_INLINE void write_back(std::size_t at, std::size_t slot) const {
    if (words_[at] >= contended_words_) return;
    const Floats d;
    float* shared = shared_row(at);
    const float* copy = copies_ + (slot * stride_);
    const float* original = copy + (size_ * stride_);
    for (std::size_t j = 0, columns = columns_; j < columns; j += kLanes) {
      const Vector delta = hn::Sub(hn::Load(d, copy + j), hn::Load(d, original + j));
      hn::Store(hn::Add(hn::Load(d, shared + j), delta), d, shared + j);
    }
  }

  HWY_INLINE float* make_copy(const float* shared) const {
    const Floats d;
    float* copy = copies_ + (slot_ * stride_);
    float* original = copy + (size_ * stride_);
    for (std::size_t j = 0, columns = columns_; j < columns; j += kLanes) {
      const Vector values = hn::Load(d, shared + j);
      hn::Store(values, d, copy + j);
      hn::Store(values, d, original + j);
    }
    return copy;
  }

  HWY_INLINE void advance() {
    const float* upcoming = shared_row(std::min(loaded_ + kPrefetchAhead, words_.size() - 1));
    for (std::size_t j = 0; j < columns_; j += base::Matrix::kLineFloats)
      prefetch_to_write(upcoming + j);
    if (loaded_ >= size_) write_back(loaded_ - size_, slot_);
    float* row = shared_row(loaded_);
    rows_[slot_] = rows_[slot_ + size_] = words_[loaded_] < contended_words_ ? make_copy(row) : row;
    ++loaded_;
    slot_ = slot_ + 1 == size_ ? 0 : slot_ + 1;
  }

  std::span<const std::uint32_t> words_;
  float* input_;
  std::size_t stride_;
  std::size_t columns_;
  std::uint32_t contended_words_;
  float* copies_;
  float** rows_;
  std::size_t size_;
  std::size_t loaded_ = 0;
  std::size_t slot_ = 0;  ///< Of the next row to be loaded.
};

/// Each context word predicts the centre.
struct SkipGram {
  explicit SkipGram(KernelScratch& /*scratch*/) {}

  template <typename Predict>
  HWY_INLINE void train(float* const* context, std::size_t count, const Predict& predict) const {
    predict(context, count);
  }
};

/// The context's mean predicts the centre, and each context word gets the whole gradient.
class Cbow {
 public:
  explicit Cbow(KernelScratch& scratch)
      : mean_(scratch.rows.row(scratch.rows.rows() - 2).data()),
        mean_before_(scratch.rows.row(scratch.rows.rows() - 1).data()),
        columns_(hwy::RoundUpTo(scratch.rows.columns(), kLanes)) {}

  template <typename Predict>
  HWY_INLINE void train(float* const* context, std::size_t count, const Predict& predict) const {
    for_each_tile([&](auto vectors, std::size_t column)
                      HWY_ATTR { average<vectors>(context, count, column); });
    predict(&mean_, 1);
    for_each_tile([&](auto vectors, std::size_t column)
                      HWY_ATTR { spread<vectors>(context, count, column); });
  }

 private:
  /// Cuts a row into as few tiles as fit the registers, since each costs a loop over the context
  /// whose end cannot be predicted.
  template <typename Visit>
  HWY_INLINE void for_each_tile(const Visit& visit) const {
    constexpr std::size_t kMostVectors = 14;
    for (std::size_t column = 0; column < columns_; column += kMostVectors * kLanes) {
      with_constant<kMostVectors>((columns_ - column) / kLanes,
                                  [&](auto vectors) HWY_ATTR { visit(vectors, column); });
    }
  }

  template <std::size_t kVectors>
  HWY_INLINE void average(float* const* context, std::size_t count, std::size_t column) const {
    const Floats d;
    Vector sums[kVectors];
    for (Vector& sum : sums) sum = hn::Zero(d);
    for (std::size_t c = 0; c < count; ++c) {
      const float* row = context[c] + column;
      for (std::size_t v = 0; v < kVectors; ++v) {
        sums[v] = hn::Add(sums[v], hn::Load(d, row + (v * kLanes)));
      }
    }
    const Vector share = hn::Set(d, 1.0F / static_cast<float>(count));
    for (std::size_t v = 0; v < kVectors; ++v) {
      hn::Store(hn::Mul(sums[v], share), d, mean_ + column + (v * kLanes));
      hn::Store(hn::Mul(sums[v], share), d, mean_before_ + column + (v * kLanes));
    }
  }

  template <std::size_t kVectors>
  HWY_INLINE void spread(float* const* context, std::size_t count, std::size_t column) const {
    const Floats d;
    Vector deltas[kVectors];
    for (std::size_t v = 0; v < kVectors; ++v) {
      const std::size_t j = column + (v * kLanes);
      deltas[v] = hn::Sub(hn::Load(d, mean_ + j), hn::Load(d, mean_before_ + j));
    }
    for (std::size_t c = 0; c < count; ++c) {
      float* row = context[c] + column;
      for (std::size_t v = 0; v < kVectors; ++v) {
        hn::Store(hn::Add(hn::Load(d, row + (v * kLanes)), deltas[v]), d, row + (v * kLanes));
      }
    }
  }

  float* mean_;
  float* mean_before_;
  std::size_t columns_;
};

template <typename ModelRule>
Loss train_with(const TrainOptions& options, const Windows& windows, float alpha, Weights& weights,
                KernelScratch& scratch) {
  constexpr std::size_t kWindowsAhead = 2;
  const ModelRule model(scratch);
  Ring ring(windows.words(), weights.input, scratch);
  Stepper stepper(weights, scratch, alpha);
  const std::span<const Window> all = windows.all();
  const std::uint32_t* const outputs = windows.outputs().data();
  const std::size_t output_count = options.negative + 1;
  std::uint64_t predictions = 0;

  for (std::size_t w = 0; w < all.size(); ++w) {
    const Window window = all[w];
    const std::size_t upcoming = std::min(w + kWindowsAhead, all.size() - 1);
    float** rows = ring.rows_of(window);
    // The last row stands in the centre's place for a moment, which makes the context one run.
    float* const centre =
        std::exchange(rows[window.centre - window.first], rows[window.context_size()]);
    model.train(rows, window.context_size(), [&](float* const* inputs, std::size_t count) HWY_ATTR {
      stepper.train(inputs, count, outputs + (w * output_count), output_count,
                    outputs + (upcoming * output_count));
      predictions += count;
    });
    rows[window.centre - window.first] = centre;
    if (scratch.hot_rows.count() > 0)
      scratch.hot_rows.note_use({outputs + (w * output_count), output_count});
  }
  ring.write_all_back();
  return {stepper.loss(), predictions};
}

Loss train_any(const TrainOptions& options, const Windows& windows, float alpha, Weights& weights,
               KernelScratch& scratch) {
  return options.model == Model::kCbow
             ? train_with<Cbow>(options, windows, alpha, weights, scratch)
             : train_with<SkipGram>(options, windows, alpha, weights, scratch);
}

}  // namespace wordwarp::training::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wordwarp::training {

HWY_EXPORT(train_any);

KernelScratch::KernelScratch(const TrainOptions& options)
    : gradients(kMaxPairs + base::Matrix::kLineFloats), signs(2 * kMaxPairs) {
  const std::size_t ring_size = (2 * options.window) + 1;
  rows = base::Matrix((2 * ring_size) + 2, options.dim);
  ring.resize(2 * ring_size);

  const std::size_t first_outputs = std::min<std::size_t>(options.negative + 1, kOutputsPerStep);
  std::ranges::fill(signs.span(), -1.0F);
  for (std::size_t pair = 0; pair < kMaxPairs; pair += first_outputs) signs[pair] = 1;
}

Loss train_windows(const TrainOptions& options, const Windows& windows, float alpha,
                   Weights& weights, KernelScratch& scratch) {
  return HWY_DYNAMIC_DISPATCH(train_any)(options, windows, alpha, weights, scratch);
}

}  // namespace wordwarp::training
#endif
