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
#include "train/cpu/rows-inl.hpp"
#include "train/cpu/window_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace wordwarp::training::HWY_NAMESPACE {

/// The inputs around the current centre. A word that is a mean of pieces gets a stand-in, which is
/// loaded once and written back once. Without subwords, a word's row is trained in place.
class Ring {
 public:
  Ring(const Job& job, std::span<const std::uint32_t> words, const Workplace& place,
       WindowScratch& scratch)
      : words_(words),
        pieces_(job.layout->rows().pieces),
        find_(place.input),
        columns_(hwy::RoundUpTo(job.weights->input.columns(), kLanes)),
        means_(scratch.ring_means.padded().data()),
        rows_(scratch.ring.data()),
        size_(scratch.ring.size() / 2),
        summed_(scratch.summed.data()),
        phase_(place.phase),
        watch_(place.watch) {}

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

  [[nodiscard]] HWY_INLINE Rows pieces_of(std::uint32_t word) const {
    return find_pieces(pieces_, word, find_, summed_);
  }

  [[nodiscard]] StandIn stand_in(std::size_t slot) const {
    return {means_ + (slot * find_.stride), means_ + ((slot + size_) * find_.stride), columns_};
  }

  HWY_INLINE void write_back(std::size_t at, std::size_t slot) const {
    if (!pieces_.exist()) return;
    phase_->enter(Phase::kWriteBack);
    stand_in(slot).pass_change_to(pieces_of(words_[at]));
    if (watch_ == nullptr) return;
    for (const float* row : pieces_of(words_[at])) watch_->write(row);
  }

  [[nodiscard]] HWY_INLINE float* load_mean() const {
    stand_in(slot_).become_mean_of(pieces_of(words_[loaded_]));
    if (watch_ != nullptr) {
      for (const float* row : pieces_of(words_[loaded_])) watch_->read(row);
    }
    __builtin_prefetch(pieces_.starts + word_ahead(kPrefetchAhead + 2));
    __builtin_prefetch(pieces_.of(word_ahead(kPrefetchAhead + 1)));
    __builtin_prefetch(pieces_.of(word_ahead(kPrefetchAhead + 1)) + 16);
    for (const float* row : pieces_of(word_ahead(kPrefetchAhead)))
      base::prefetch_row_to_write(row, columns_);
    return stand_in(slot_).now;
  }

  [[nodiscard]] HWY_INLINE float* find_own_row() const {
    base::prefetch_row_to_write(find_(word_ahead(kPrefetchAhead)), columns_);
    return find_(words_[loaded_]);
  }

  HWY_INLINE void advance() {
    if (loaded_ >= size_) write_back(loaded_ - size_, slot_);
    phase_->enter(Phase::kGathering);
    rows_[slot_] = rows_[slot_ + size_] = pieces_.exist() ? load_mean() : find_own_row();
    ++loaded_;
    slot_ = slot_ + 1 == size_ ? 0 : slot_ + 1;
  }

  std::span<const std::uint32_t> words_;
  WordLists pieces_;
  RowFinder find_;
  std::size_t columns_;
  float* means_;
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
