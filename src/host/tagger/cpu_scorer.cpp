// Tokens go through in blocks. The keys of a block's features are worked out side by side and
// looked up together, so that their cache misses overlap, and only then are the rows added up.

#include <algorithm>
#include <array>
#include <vector>

#include "tagger/feature_columns.hpp"
#include "tagger/scorer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tagger/cpu_scorer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wordwarp::tagger::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Shorts = hn::CappedTag<std::int16_t, kLanes>;
using Ints = hn::CappedTag<std::int32_t, kLanes>;
constexpr std::size_t kShorts = hn::MaxLanes(Shorts());
constexpr std::size_t kInts = hn::MaxLanes(Ints());

/// Sums for a row's classes, and two that mean nothing.
struct Sums {
  HWY_INLINE Sums() {
    for (auto& part : parts) part = hn::Zero(Shorts());
  }
  HWY_INLINE void add(const std::int16_t* scores) {
    for (std::size_t i = 0; i < std::size(parts); ++i)
      parts[i] = hn::Add(parts[i], hn::LoadU(Shorts(), scores + (i * kShorts)));
  }
  HWY_INLINE void add(const WeightRow& row) {
    const hn::Rebind<std::int8_t, Shorts> bytes;
    for (std::size_t i = 0; i < std::size(parts); ++i) {
      const auto weights =
          hn::LoadU(bytes, reinterpret_cast<const std::int8_t*>(&row) + (i * kShorts));
      parts[i] = hn::Add(parts[i], hn::PromoteTo(Shorts(), weights));
    }
  }
  HWY_INLINE void store(std::int16_t* scores) const {
    for (std::size_t i = 0; i < std::size(parts); ++i)
      hn::StoreU(parts[i], Shorts(), scores + (i * kShorts));
  }

  hn::Vec<Shorts> parts[kLanes / kShorts];
};

void sum_rows(const WeightRow* rows, std::span<const std::uint32_t> numbers, std::int16_t* scores) {
  Sums sums;
  for (const std::uint32_t number : numbers) sums.add(rows[number]);
  sums.store(scores);
}

class BatchScorer {
 public:
  BatchScorer(const Model& model, const Batch& batch, std::span<Tags> tags)
      : model_(&model), batch_(batch), tags_(tags), tagset_(model.tagset) {
    for (unsigned from = 0; from < tagset_.tags; ++from) {
      for (std::int32_t& weight : tagset_.transitions[from]) weight = ranked(weight, from, kLanes);
    }
  }

  void run() {
    std::ranges::fill(tags_, Tags{kEdgeTag, 0});
    for (std::span<const Stretch> rest = batch_.stretches; !rest.empty();) {
      std::size_t count = 1;
      while (count < rest.size() &&
             rest[count].first + rest[count].size - rest[0].first <= kUsualBlock)
        ++count;
      const std::span<const Stretch> block = rest.first(count);
      first_ = block[0].first;
      size_ = block.back().first + block.back().size - first_;
      gather(block);
      for (std::size_t group = 0; group < size_; group += kGroup) in_.write_pair_keys(group);
      find_rows(model_->pair_weights, kPairFeatures, size_);
      for (const Stretch& stretch : block) choose_upos(stretch);
      choose_xpos();
      rest = rest.subspan(count);
    }
  }

 private:
  static constexpr std::size_t kUsualBlock = 256;
  static constexpr std::size_t kGroup = FeatureColumns::kGroup;
  /// How many tokens ahead rows are prefetched.
  static constexpr std::size_t kAhead = 3;

  struct Open {
    std::uint32_t token;
    unsigned classes;
    std::int32_t best;
  };

  [[nodiscard]] const WordRow& word_at(std::size_t at) const {
    return batch_.words[batch_.tokens[std::min(at, batch_.tokens.size() - 1)]];
  }

  void gather(std::span<const Stretch> block) {
    for (std::size_t i = 0; i < size_ + (2 * kEdgeTokens); ++i) {
      const auto* later = reinterpret_cast<const char*>(&word_at(first_ + i + kGroup));
      for (std::size_t line = 0; line < sizeof(WordRow); line += 64)
        __builtin_prefetch(later + line);
      in_.set_traits(i, word_at(first_ + i - kEdgeTokens).traits);
      in_.is_first[i] = 0;
    }
    for (const Stretch& stretch : block) {
      in_.is_first[kEdgeTokens + stretch.first - first_] = 1;
      std::fill_n(&in_.style[kEdgeTokens + stretch.first - first_], stretch.size, stretch.style);
    }
  }

  /// Replaces the keys by the numbers of their rows.
  void find_rows(const Weights& weights, unsigned features, std::size_t count) {
    found_ = count;
    for (unsigned feature = 0; feature < features; ++feature)
      weights.find_all(std::span(in_.keys[feature]).first((count + kGroup - 1) / kGroup * kGroup));
  }

  template <unsigned kFeatures>
  HWY_INLINE void add_rows(const WeightRow* rows, std::size_t i, Sums& sums) const {
    const std::size_t later = std::min(i + kAhead, found_ - 1);
    for (unsigned feature = 0; feature < kFeatures; ++feature) {
      __builtin_prefetch(rows + in_.keys[feature][later]);
      sums.add(rows[in_.keys[feature][i]]);
    }
  }

  /// For each tag, the best way to reach it, as `ranked` gives it. The scores are multiples of 32.
  HWY_INLINE void step(const std::int32_t* scores, std::int32_t* ways) const {
    const Ints d;
    hn::Vec<Ints> best[(kMostTags + kInts - 1) / kInts];
    for (auto& part : best) part = hn::Set(d, INT32_MIN);
    for (unsigned from = 0; from < tagset_.tags; ++from) {
      const auto score = hn::Set(d, scores[from]);
      for (std::size_t i = 0; i < std::size(best); ++i)
        best[i] =
            hn::Max(best[i], hn::Add(score, hn::LoadU(d, &tagset_.transitions[from][i * kInts])));
    }
    for (std::size_t i = 0; i < std::size(best); ++i) hn::StoreU(best[i], d, ways + (i * kInts));
  }

  void choose_upos(const Stretch& stretch) {
    const Ints d;
    alignas(64) std::int32_t scores[kLanes] = {};
    std::ranges::fill(ways_[0], 0);
    for (std::size_t i = 0; i < stretch.size; ++i) {
      const std::size_t at = stretch.first + i;
      Sums sums;
      for (int offset = -kReach; offset <= kReach; ++offset)
        sums.add(batch_.words[batch_.tokens[at + offset]].scores + WordRow::first_score(offset));
      add_rows<kPairFeatures>(model_->pair_weights.rows().data(), at - first_, sums);
      alignas(64) std::int16_t own[kLanes];
      sums.store(own);
      if (i > 0) step(scores, ways_[i]);
      for (std::size_t lane = 0; lane < kMostTags; lane += kInts) {
        const auto wide = hn::PromoteTo(d, hn::LoadU(hn::Rebind<std::int16_t, Ints>(), own + lane));
        hn::Store(hn::ShiftLeft<5>(hn::Add(hn::ShiftRight<5>(hn::LoadU(d, ways_[i] + lane)), wide)),
                  d, scores + lane);
      }
    }
    std::int32_t way = INT32_MIN;
    for (unsigned tag = 0; tag < tagset_.tags; ++tag)
      way = std::max(way, scores[tag] + ranked(0, tag, kLanes));
    for (std::size_t i = stretch.size; i-- > 0; way = ways_[i][number_in(way, kLanes)])
      tags_[stretch.first + i].upos = static_cast<std::uint8_t>(number_in(way, kLanes));
  }

  /// The best of the classes from `first` on that the rows are for, as `ranked` gives it.
  [[nodiscard]] HWY_INLINE std::int32_t rank_xpos(std::size_t i, unsigned first,
                                                  unsigned classes) const {
    const Ints d;
    Sums sums;
    add_rows<kXposFeatures>(model_->xpos_weights.rows().data(), i, sums);
    alignas(64) std::int16_t own[kLanes];
    sums.store(own);
    const auto count = static_cast<std::int32_t>(std::min(kClassesInRow, classes - first));
    auto best = hn::Set(d, INT32_MIN);
    for (std::int32_t lane = 0; lane < count; lane += kInts) {
      const auto score = hn::ShiftLeft<8>(
          hn::PromoteTo(d, hn::LoadU(hn::Rebind<std::int16_t, Ints>(), own + lane)));
      const auto lanes = hn::Iota(d, lane);
      const auto rank = hn::Sub(hn::Add(score, hn::Set(d, ranked(0, first, 256))), lanes);
      best = hn::Max(best, hn::IfThenElse(hn::Lt(lanes, hn::Set(d, count)), rank, best));
    }
    return hn::GetLane(hn::MaxOfLanes(d, best));
  }

  /// Lists the tokens whose XPOS is open, and returns the most classes that one of them has.
  unsigned find_open_tokens() {
    for (std::size_t i = 0; i < size_ + (2 * kEdgeTokens); ++i)
      in_.upos[i] = tags_[first_ + i - kEdgeTokens].upos;
    unsigned most = 0;
    open_count_ = 0;
    for (std::uint32_t i = 0; i < size_; ++i) {
      Tags& own = tags_[first_ + i];
      const Tags sure = word_at(first_ + i).sure;
      const unsigned classes = sure.upos == own.upos ? 0 : tagset_.xpos_classes[own.upos];
      own.xpos = sure.upos == own.upos ? sure.xpos : 0;
      open_[open_count_] = {i, classes, INT32_MIN};
      open_count_ += classes > 1 ? 1 : 0;
      most = std::max(most, classes);
    }
    return most;
  }

  void choose_xpos() {
    const unsigned most = find_open_tokens();
    const std::span open = std::span(open_).first(open_count_);
    for (unsigned first = 0; first < most && !open.empty(); first += kClassesInRow) {
      for (std::size_t group = 0; group < size_; group += kGroup) in_.write_xpos_keys(group, first);
      for (auto& keys : std::span(in_.keys).first(kXposFeatures)) {
        for (std::size_t i = 0; i < open.size(); ++i) keys[i] = keys[open[i].token];
      }
      find_rows(model_->xpos_weights, kXposFeatures, open.size());
      for (std::size_t i = 0; i < open.size(); ++i) {
        if (open[i].classes > first)
          open[i].best = std::max(open[i].best, rank_xpos(i, first, open[i].classes));
      }
    }
    for (const Open& own : open)
      tags_[first_ + own.token].xpos = static_cast<std::uint8_t>(number_in(own.best, 256));
  }

  const Model* model_;
  Batch batch_;
  std::span<Tags> tags_;
  /// Each transition is ranked by the tag that it comes from.
  Tagset tagset_;
  /// The block's tokens, with the edges between its stretches.
  std::size_t first_ = 0;
  std::size_t size_ = 0;
  FeatureColumns in_{};
  /// How many of each feature's keys have been replaced by rows.
  std::size_t found_ = 0;
  std::array<Open, kLongestStretch + 1> open_{};
  std::size_t open_count_ = 0;
  std::int32_t ways_[kLongestStretch][kLanes] = {};
};

void score_batch(const Model& model, const Batch& batch, std::span<Tags> tags) {
  std::make_unique<BatchScorer>(model, batch, tags)->run();
}

}  // namespace wordwarp::tagger::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wordwarp::tagger {

HWY_EXPORT(sum_rows);
HWY_EXPORT(score_batch);

namespace {

class CpuScorer final : public Scorer {
 public:
  explicit CpuScorer(const Model& model) : model_(&model) {}
  void score(const Batch& batch, std::span<Tags> tags) override {
    HWY_DYNAMIC_DISPATCH(score_batch)(*model_, batch, tags);
  }

 private:
  const Model* model_;
};

}  // namespace

std::unique_ptr<Scorer> make_cpu_scorer(const Model& model) {
  return std::make_unique<CpuScorer>(model);
}

void sum_word(const WordFeatures& features, const Weights& weights, WordRow& row) {
  std::array<std::array<std::uint32_t, WordFeatures::kMost>, (2 * kReach) + 1> rows{};
  std::array<std::size_t, (2 * kReach) + 1> counts{};
  features.for_each([&](int offset, std::uint32_t key) {
    rows[offset + kReach][counts[offset + kReach]++] = key;
  });
  for (std::size_t place = 0; place < rows.size(); ++place)
    weights.find_all(std::span(rows[place]).first((counts[place] + 15) / 16 * 16));
  row.traits = features.traits();
  row.sure = features.sure_tags();
  // Each sum overwrites the lanes that the one before had in excess.
  for (int offset = -kReach; offset <= kReach; ++offset) {
    HWY_DYNAMIC_DISPATCH(sum_rows)(weights.rows().data(),
                                   std::span(rows[offset + kReach]).first(counts[offset + kReach]),
                                   row.scores + WordRow::first_score(offset));
  }
}

}  // namespace wordwarp::tagger
#endif
