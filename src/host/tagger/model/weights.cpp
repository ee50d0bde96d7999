#include "tagger/model/weights.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tagger/model/weights.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wordwarp::tagger::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void find_rows(const std::uint32_t* checks, std::uint32_t bits, std::span<std::uint32_t> keys) {
  using Keys = hn::ScalableTag<std::uint32_t>;
  constexpr std::size_t kAtOnce = hn::MaxLanes(Keys());
  const auto find = [&](std::uint32_t* some) HWY_ATTR {
    const Keys d;
    const auto key = hn::LoadU(d, some);
    const auto bucket = hn::ShiftRightSame(key, static_cast<int>(32 - bits));
    const auto both = hn::GatherIndex(d, checks, hn::BitCast(hn::RebindToSigned<Keys>(), bucket));
    const auto check = hn::Or(hn::And(key, hn::Set(d, 0xFFFF)), hn::Set(d, 1));
    const auto first = hn::Add(bucket, bucket);
    const auto second = hn::IfThenElse(hn::Eq(hn::ShiftRight<16>(both), check),
                                       hn::Add(first, hn::Set(d, 1)), hn::Set(d, 2U << bits));
    hn::StoreU(hn::IfThenElse(hn::Eq(hn::And(both, hn::Set(d, 0xFFFF)), check), first, second), d,
               some);
  };
  for (; keys.size() >= kAtOnce; keys = keys.subspan(kAtOnce)) find(keys.data());
  if (keys.empty()) return;
  std::array<std::uint32_t, kAtOnce> rest{};
  std::ranges::copy(keys, rest.begin());
  find(rest.data());
  std::copy_n(rest.begin(), keys.size(), keys.begin());
}

}  // namespace wordwarp::tagger::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wordwarp::tagger {

HWY_EXPORT(find_rows);

std::uint32_t key_of_text(std::uint32_t kind, std::string_view text) {
  return static_cast<std::uint32_t>(XXH3_64bits_withSeed(text.data(), text.size(), kind));
}

void Weights::prepare() {
  for (std::size_t bucket = 0; bucket < checks_.size(); ++bucket)
    checks_[bucket] =
        rows_[2 * bucket].check | (std::uint32_t{rows_[(2 * bucket) + 1].check} << 16);
}

void Weights::find_all(std::span<std::uint32_t> keys) const {
  HWY_DYNAMIC_DISPATCH(find_rows)(checks_.data(), bits_, keys);
}

void Weights::score(const Choice& choice, std::span<int> scores) const {
  std::array<std::uint32_t, Choice::kMostFeatures> rows{};
  const std::size_t count = std::min(rows.size(), choice.features.size());
  for (std::size_t i = 0; i < choice.classes.size(); ++i) {
    const std::uint32_t number = choice.classes[i];
    if (i == 0 || number / kClassesInRow != choice.classes[i - 1] / kClassesInRow) {
      for (std::size_t k = 0; k < count; ++k) rows[k] = key_for_class(choice.features[k], number);
      find_all(std::span(rows).first((count + 15) / 16 * 16));
    }
    scores[i] = 0;
    for (const std::uint32_t row : std::span(rows).first(count))
      scores[i] += rows_[row].weights[number % kClassesInRow];
  }
}

}  // namespace wordwarp::tagger
#endif
