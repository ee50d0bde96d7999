// The input rows of a sliding window. Compiled once for each SIMD target.
#if defined(WORDWARP_TRAIN_CPU_RING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WORDWARP_TRAIN_CPU_RING_INL
#undef WORDWARP_TRAIN_CPU_RING_INL
#else
#define WORDWARP_TRAIN_CPU_RING_INL
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "base/prefetch.hpp"
#include "train/cpu/kernel.hpp"
#include "train/cpu/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::training::HWY_NAMESPACE {

/// The inputs around the current centre. A word that is a mean of pieces, or that other threads are
/// likely to hold too, gets a stand-in, which is loaded once and written back once. Any other is
/// used where it lies.
class Ring {
 public:
  Ring(const Job& job, std::span<const std::uint32_t> words, KernelScratch& scratch)
      : words_(words),
        pieces_(job.layout->rows().pieces),
        input_(job.weights->input.padded().data()),
        stride_(job.weights->input.stride()),
        columns_(hwy::RoundUpTo(job.weights->input.columns(), kLanes)),
        copied_words_(pieces_.exist() ? ~std::uint32_t{0} : scratch.contended_words),
        copies_(scratch.ring_copies.padded().data()),
        rows_(scratch.ring.data()),
        size_(scratch.ring.size() / 2),
        summed_(scratch.summed.data()),
        phase_(scratch.phase.get()),
        watch_(scratch.watch) {}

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

  [[nodiscard]] std::uint32_t word_ahead(std::size_t places) const {
    return words_[std::min(loaded_ + places, words_.size() - 1)];
  }

  [[nodiscard]] HWY_INLINE Rows shared_rows(std::uint32_t word) const {
    if (!pieces_.exist()) {
      summed_[0] = input_ + (word * stride_);
      return {summed_, 1};
    }
    const std::span rows(pieces_.of(word), pieces_.size_of(word));
    std::ranges::transform(rows, summed_,
                           [&](std::uint32_t row) { return input_ + (row * stride_); });
    return {summed_, rows.size()};
  }

  [[nodiscard]] StandIn stand_in(std::size_t slot) const {
    return {copies_ + (slot * stride_), copies_ + ((slot + size_) * stride_), columns_};
  }

  HWY_INLINE void write_back(std::size_t at, std::size_t slot) const {
    if (words_[at] >= copied_words_) return;
    phase_->enter(Phase::kWriteBack);
    stand_in(slot).pass_change_to(shared_rows(words_[at]));
    if (watch_ == nullptr) return;
    for (const float* row : shared_rows(words_[at])) watch_->write(row);
  }

  HWY_INLINE void prefetch() const {
    if (pieces_.exist()) {
      __builtin_prefetch(pieces_.starts + word_ahead(kPrefetchAhead + 2));
      __builtin_prefetch(pieces_.of(word_ahead(kPrefetchAhead + 1)));
      __builtin_prefetch(pieces_.of(word_ahead(kPrefetchAhead + 1)) + 16);
    }
    for (const float* row : shared_rows(word_ahead(kPrefetchAhead)))
      base::prefetch_row_to_write(row, columns_);
  }

  HWY_INLINE void advance() {
    if (loaded_ >= size_) write_back(loaded_ - size_, slot_);
    phase_->enter(Phase::kGathering);
    const std::uint32_t word = words_[loaded_];
    float* row = input_ + (word * stride_);
    if (word < copied_words_) {
      stand_in(slot_).become_mean_of(shared_rows(word));
      row = stand_in(slot_).now;
      if (watch_ != nullptr) {
        for (const float* piece : shared_rows(word)) watch_->read(piece);
      }
    }
    rows_[slot_] = rows_[slot_ + size_] = row;
    prefetch();
    ++loaded_;
    slot_ = slot_ + 1 == size_ ? 0 : slot_ + 1;
  }

  std::span<const std::uint32_t> words_;
  WordLists pieces_;
  float* input_;
  std::size_t stride_;
  std::size_t columns_;
  std::uint32_t copied_words_;
  float* copies_;
  float** rows_;
  std::size_t size_;
  float** summed_;
  PhaseMarker* phase_;
  WorkerWatch* watch_;
  std::size_t loaded_ = 0;
  std::size_t slot_ = 0;  ///< Of the next row to be loaded.
};

}  // namespace wordwarp::training::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
