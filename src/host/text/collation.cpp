#include "text/collation.hpp"

#include <fmt/core.h>
#include <unicode/coll.h>
#include <unicode/ucol.h>
#include <unicode/uiter.h>

#include <algorithm>
#include <array>
#include <memory>
#include <ranges>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/vector_sort.hpp"
#include "text/icu.hpp"

namespace wordwarp::text {
namespace {

constexpr std::size_t kPrefixBytes = 12;
constexpr int kIdBits = 32;

/// Packs the start of the word's sort key into the high bits, and its id into the low ones.
base::Wide prefix_and_id(const icu::Collator& collator, std::string_view word, std::size_t id) {
  UCharIterator characters;
  uiter_setUTF8(&characters, word.data(), static_cast<int32_t>(word.size()));
  std::array<std::uint32_t, 2> state{};
  std::array<std::uint8_t, kPrefixBytes> prefix{};
  UErrorCode status = U_ZERO_ERROR;
  ucol_nextSortKeyPart(collator.toUCollator(), &characters, state.data(), prefix.data(),
                       kPrefixBytes, &status);
  check_icu(status);
  base::Wide key = 0;
  for (const std::uint8_t byte : prefix) key = (key << 8) | byte;
  return (key << kIdBits) | id;
}

std::unique_ptr<icu::Collator> make_collator(const std::string& locale) {
  check_locale(locale);
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::Collator> collator(icu::Collator::createInstance(
      locale.empty() ? icu::Locale::getRoot() : icu::Locale::createCanonical(locale.c_str()),
      status));
  check_icu(status);
  return collator;
}

bool comes_before(const icu::Collator& collator, std::string_view first, std::string_view second) {
  UErrorCode ignored = U_ZERO_ERROR;
  const UCollationResult order =
      collator.compareUTF8(to_icu_string(first), to_icu_string(second), ignored);
  return order != UCOL_EQUAL ? order == UCOL_LESS : first < second;
}

}  // namespace

void check_locale(const std::string& locale) {
  if (locale.empty() || locale == "root") return;
  if (*icu::Locale::createCanonical(locale.c_str()).getISO3Language() != '\0') return;
  throw UsageError(
      fmt::format("--locale {} names no language; examples are pt_BR, sv and zh", locale));
}

std::vector<std::uint32_t> collation_ranks(std::size_t count,
                                           const std::function<std::string_view(std::size_t)>& word,
                                           const std::string& locale, const Context& context) {
  const std::unique_ptr<icu::Collator> collator = make_collator(locale);

  base::PageArray<base::Wide> keys(count);
  const unsigned threads = thread_count(context);
  base::parallel_ranges(count, 4096, threads, [&](std::size_t begin, std::size_t end) {
    base::throw_if_cancelled(context);
    for (std::size_t id = begin; id < end; ++id) keys[id] = prefix_and_id(*collator, word(id), id);
  });
  base::sort_in_parallel(keys, threads);
  const auto precedes = [&](base::Wide a, base::Wide b) {
    return comes_before(*collator, word(static_cast<std::uint32_t>(a)),
                        word(static_cast<std::uint32_t>(b)));
  };
  base::for_all_ties(keys.span(), kIdBits, threads, [&](const base::Runs& ties) {
    for (const std::span<base::Wide> tied : ties) std::ranges::sort(tied, precedes);
  });
  std::vector<std::uint32_t> ranks(count);
  for (std::uint32_t rank = 0; rank < count; ++rank)
    ranks[static_cast<std::uint32_t>(keys[rank])] = rank;
  return ranks;
}

std::vector<std::uint32_t> count_preceding(
    const base::WordList& words, std::size_t sorted_count,
    const std::function<std::string_view(std::size_t)>& sorted_word, const Context& context) {
  const std::unique_ptr<icu::Collator> collator = make_collator("");
  std::vector<std::uint32_t> counts(words.size());
  base::parallel_ranges(
      words.size(), 1024, thread_count(context), [&](std::size_t begin, std::size_t end) {
        base::throw_if_cancelled(context);
        for (std::size_t i = begin; i < end; ++i) {
          const auto places = std::views::iota(0U, static_cast<std::uint32_t>(sorted_count));
          counts[i] = *std::ranges::partition_point(places, [&](std::uint32_t place) {
            return comes_before(*collator, sorted_word(place), words[i]);
          });
        }
      });
  return counts;
}

}  // namespace wordwarp::text
