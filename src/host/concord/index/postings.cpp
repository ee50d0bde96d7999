#include "concord/index/postings.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/vector_sort.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::concord {
namespace {

constexpr std::size_t kEntryBytes = 8;

std::uint32_t load(const char* at) {
  std::uint32_t value = 0;
  std::memcpy(&value, at, sizeof value);
  return value;
}

void store(char* at, std::size_t value) {
  const auto narrow = static_cast<std::uint32_t>(value);
  std::memcpy(at, &narrow, sizeof narrow);
}

/// Stores a gap below 2^21 without a branch. Writes four bytes, and returns how many of them count.
std::size_t store_gap(char* at, std::uint32_t gap) {
  const std::uint32_t second = (((1U << 7) - 1) - gap) >> 31;
  const std::uint32_t third = (((1U << 14) - 1) - gap) >> 31;
  store(at, (gap & 0x7F) | (second << 7) | ((gap << 1) & 0x7F00) | (third << 15) |
                ((gap << 2) & 0x7F0000));
  return 1 + second + third;
}

std::size_t types_in(const IndexData& index, std::string_view bytes) {
  const std::size_t types = bytes.size() < 4 ? 0 : load(bytes.data());
  if (types == 0 || 4 + (types * kEntryBytes) > bytes.size())
    index.file().throw_damaged("its postings");
  return types;
}

std::string_view list_of(const IndexData& index, std::uint64_t block, std::uint32_t type) {
  const std::string_view bytes = index.block(block);
  const std::size_t types = types_in(index, bytes);
  const char* entry = bytes.data() + 4;
  for (std::size_t count = types; count > 1; count -= count / 2) {
    if (load(entry + (count / 2 * kEntryBytes)) <= type) entry += count / 2 * kEntryBytes;
  }
  if (load(entry) != type) return {};
  const std::size_t begin = entry == bytes.data() + 4 ? 4 + (types * kEntryBytes) : load(entry - 4);
  const std::size_t end = load(entry + 4);
  if (begin > end || end > bytes.size()) index.file().throw_damaged("its postings");
  return bytes.substr(begin, end - begin);
}

/// Counts the gaps that end in the first `size` bytes, at a byte without the high bit. It always
/// loads eight bytes, which is safe because a container's table follows every section.
std::uint32_t count_ends(const char* bytes, std::size_t size) {
  constexpr std::uint64_t kLowBits = 0x0101'0101'0101'0101;
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  const std::uint64_t counted = size == 0 ? 0 : kLowBits >> (64 - (8 * size));
  return static_cast<std::uint32_t>((((~word >> 7) & counted) * kLowBits) >> 56);
}

void count_block(const IndexData& index, std::string_view bytes, std::span<std::uint64_t> counts,
                 std::vector<std::uint32_t>& ends_before_word) {
  index.file().note_scanned(bytes.size());
  ends_before_word.resize((bytes.size() / 8) + 1);
  for (std::size_t word = 1; word < ends_before_word.size(); ++word)
    ends_before_word[word] = ends_before_word[word - 1] + count_ends(&bytes[8 * (word - 1)], 8);
  const auto ends_before = [&](std::size_t at) {
    return ends_before_word[at / 8] + count_ends(bytes.data() + (at / 8 * 8), at % 8);
  };
  const std::size_t lists = 4 + (types_in(index, bytes) * kEntryBytes);
  for (std::size_t entry = 4, begin = lists; entry < lists; entry += kEntryBytes) {
    const std::uint32_t type = load(&bytes[entry]);
    const std::size_t end = load(&bytes[entry + 4]);
    if (type >= counts.size() || end < begin || end > bytes.size())
      index.file().throw_damaged("its postings");
    counts[type] += ends_before(end) - ends_before(std::exchange(begin, end));
  }
}

}  // namespace

/// A counting sort of the places by type.
std::string_view BlockEncoder::encode(std::span<const std::uint32_t> types) {
  present_.clear();
  constexpr std::size_t kAhead = 16;
  std::uint32_t* const ends = ends_.data();
  const auto type_at = [&](std::size_t place) { return types[std::min(place, types.size() - 1)]; };
  for (std::size_t place = 0; place < types.size(); ++place) {
    __builtin_prefetch(ends + type_at(place + kAhead));
    if (ends[types[place]]++ == 0) present_.push_back(types[place]);
  }
  base::sort_ascending(present_);
  std::uint32_t total = 0;
  for (const std::uint64_t type : present_) total += std::exchange(ends_[type], total);
  places_.resize(std::max(places_.size(), types.size()));
  std::uint32_t* const places = places_.data();
  for (std::uint32_t place = 0; place < types.size(); ++place) {
    __builtin_prefetch(ends + type_at(place + (2 * kAhead)));
    __builtin_prefetch(places + ends[type_at(place + kAhead)], 1);
    places[ends[types[place]]++] = place;
  }

  std::size_t size = 4 + (present_.size() * kEntryBytes);
  bytes_.resize(std::max(bytes_.size(), size + (3 * types.size()) + 8));
  char* const bytes = bytes_.data();
  store(bytes, present_.size());
  std::size_t next = 0;
  for (std::size_t i = 0; i < present_.size(); ++i) {
    const std::uint32_t end = std::exchange(ends_[present_[i]], 0);
    for (std::uint32_t previous = 0; next < end; previous = places[next++]) {
      size += store_gap(bytes + size, places[next] - previous);
    }
    store(bytes + 4 + (i * kEntryBytes), present_[i]);
    store(bytes + 8 + (i * kEntryBytes), size);
  }
  return {bytes, size};
}

std::uint64_t estimate_occurrences(const IndexData& index, std::span<const std::uint32_t> types) {
  std::uint64_t bytes = 0;
  for (std::uint64_t block = 0; block < index.blocks(); ++block) {
    for (const std::uint32_t type : types) bytes += list_of(index, block, type).size();
  }
  return bytes;
}

std::vector<std::uint64_t> count_occurrences(const IndexData& index, const Context& context) {
  // Each thread needs a count for every type, so it must have enough tokens to be worth that.
  const auto threads = static_cast<unsigned>(std::clamp<std::uint64_t>(
      index.tokens() / (std::uint64_t{16} * index.types()), 1, thread_count(context)));
  std::vector<base::PageArray<std::uint64_t>> counts(threads);
  std::vector<std::vector<std::uint32_t>> scratch(threads);
  for (auto& own : counts) own.resize(index.types());
  const base::Stretch blocks = sync::own_share({0, index.blocks()}, context);
  base::parallel_for(blocks.size(), threads, [&](std::size_t block, unsigned worker) {
    base::throw_if_cancelled(context);
    count_block(index, index.block(blocks.begin + block), counts[worker].span(), scratch[worker]);
  });
  std::vector<std::uint64_t> sums(index.types());
  base::parallel_ranges(sums.size(), 65'536, threads, [&](std::size_t begin, std::size_t end) {
    for (const auto& own : counts) {
      for (std::size_t type = begin; type < end; ++type) sums[type] += own[type];
    }
  });
  sync::add_across_ranks(context, sums);
  return sums;
}

void append_occurrences(const IndexData& index, std::uint64_t block, std::uint32_t type,
                        std::vector<std::uint64_t>& positions) {
  const std::string_view list = list_of(index, block, type);
  positions.reserve(std::max(positions.capacity(), positions.empty() ? list.size() : 0));
  std::uint64_t position = index.tokens_of_block(block).begin;
  unsigned shift = 0;
  for (const char byte : list) {
    position += static_cast<std::uint64_t>(byte & 0x7F) << (shift % 64);
    shift = (byte & 0x80) != 0 ? shift + 7 : 0;
    if (shift > 0) continue;
    if (position >= index.tokens()) index.file().throw_damaged("its postings");
    positions.push_back(position);
  }
}

}  // namespace wordwarp::concord
