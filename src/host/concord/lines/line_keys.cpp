#include "concord/lines/line_keys.hpp"

#include <algorithm>
#include <bit>

#include "base/context.hpp"
#include "base/random.hpp"

namespace wordwarp::concord {

LineKeys::LineKeys(const Lines& lines, std::vector<SortKey> keys, std::uint64_t seed,
                   const Context& context)
    : lines_(&lines), context_(&context), keys_(std::move(keys)), seed_(shuffle_seed(seed)) {
  for (const SortKey& key : keys_) {
    offsets_.push_back(key.offset);
    by_name_.push_back(key.kind == SortKey::Kind::kNamed ? lines.named_ranks(key) : nullptr);
    bits_.push_back(key.looks_at_word() ? static_cast<int>(std::bit_width(lines.ranks() | 1U))
                                        : 32);
    by_frequency_.push_back(key.kind == SortKey::Kind::kFrequency ? rank_by_frequency(key.offset)
                                                                  : std::vector<std::uint32_t>());
  }
}

/// Ranks the words at that offset in these lines, the commonest first. Ties go by the alphabet.
std::vector<std::uint32_t> LineKeys::rank_by_frequency(int offset) const {
  constexpr std::uint64_t kRowsAtOnce = 4096;
  std::vector<std::uint64_t> counts(lines_->ranks() + std::size_t{1});
  std::vector<std::uint32_t> ranks;
  for (std::uint64_t first = 0; first < rows(); first += kRowsAtOnce) {
    base::throw_if_cancelled(*context_);
    ranks.resize(std::min(kRowsAtOnce, rows() - first));
    lines_->fetch_ranks(sort::row_numbers(first, first + ranks.size()), {&offset, 1}, ranks.data());
    for (const std::uint32_t rank : ranks) ++counts[rank];
  }
  ranks.clear();
  for (std::uint32_t rank = 1; rank < counts.size(); ++rank) {
    if (counts[rank] > 0) ranks.push_back(rank);
  }
  std::ranges::sort(
      ranks, [&](auto a, auto b) { return std::pair(counts[b], a) < std::pair(counts[a], b); });
  std::vector<std::uint32_t> places(counts.size());
  for (std::uint32_t place = 0; place < ranks.size(); ++place) places[ranks[place]] = place + 1;
  return places;
}

std::uint32_t LineKeys::value_of(std::size_t key, std::uint64_t row, std::uint32_t rank) const {
  const SortKey::Kind kind = keys_[key].kind;
  const bool descending = keys_[key].descending;
  if (keys_[key].looks_at_word()) {
    if (kind == SortKey::Kind::kFrequency) rank = by_frequency_[key][rank];
    return descending && rank != 0 ? lines_->ranks() + 1 - rank : rank;
  }
  std::uint32_t value = 0;
  if (kind == SortKey::Kind::kDocument) value = static_cast<std::uint32_t>(lines_->document(row));
  if (kind == SortKey::Kind::kRandom)
    value = static_cast<std::uint32_t>(base::random_bits(seed_, lines_->identity(row)));
  if (kind == SortKey::Kind::kSense) value = lines_->sense(row).group;
  if (kind == SortKey::Kind::kDistanceInSense) value = lines_->sense(row).distance;
  if (kind == SortKey::Kind::kNamed && (value = by_name_[key](row)) == 0) return 0;
  return descending ? ~value : value;
}

void LineKeys::fetch(std::span<const std::uint64_t> rows, std::size_t first, std::size_t count,
                     std::uint32_t* values) const {
  constexpr std::size_t kValuesWorthALook = 4096;
  if (rows.size() * count >= kValuesWorthALook) base::throw_if_cancelled(*context_);
  lines_->fetch_ranks(rows, std::span(offsets_).subspan(first, count), values);
  for (std::size_t k = 0; k < count; ++k) {
    if (keys_[first + k].kind == SortKey::Kind::kWord && !keys_[first + k].descending) continue;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      values[(i * count) + k] = value_of(first + k, rows[i], values[(i * count) + k]);
    }
  }
}

void keep_sample(Lines& lines, std::uint64_t count, std::uint64_t seed) {
  if (count >= lines.size()) return;
  const std::uint64_t key = sample_seed(seed);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> draws(lines.size());
  for (std::uint64_t row = 0; row < draws.size(); ++row)
    draws[row] = {base::random_bits(key, lines.identity(row)), row};
  std::ranges::nth_element(draws, draws.begin() + static_cast<std::ptrdiff_t>(count));
  sort::Order rows(count);
  for (std::uint64_t i = 0; i < count; ++i) rows[i] = draws[i].second;
  std::ranges::sort(rows);
  lines.keep(rows);
}

}  // namespace wordwarp::concord
