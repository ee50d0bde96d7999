#include "base/word_table.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::base {
namespace {

static_assert(std::endian::native == std::endian::little, "keys and file formats rely on it");

constexpr int kFirstSlotBits = 10;

}  // namespace

constinit const std::array<WordTable::Key, WordTable::kInlineBytes + 1> WordTable::kMasks = [] {
  std::array<Key, kInlineBytes + 1> masks{};
  for (std::size_t bytes = 0; bytes < masks.size(); ++bytes) {
    masks[bytes].low = bytes < 8 ? (std::uint64_t{1} << (8 * bytes)) - 1 : ~std::uint64_t{0};
    masks[bytes].high = bytes > 8 ? (1U << (8 * (bytes - 8))) - 1 : 0;
  }
  return masks;
}();

WordTable::WordTable() : slots_(std::size_t{1} << kFirstSlotBits), shift_(64 - kFirstSlotBits) {}

WordTable::Key WordTable::hashed_key(std::string_view word) {
  return {XXH3_64bits(word.data(), word.size()), kHashed};
}

WordTable::Key WordTable::key_of(std::string_view word) {
  if (word.size() > kInlineBytes) return hashed_key(word);
  // A copy through memory would stall the wide load that follows it.
  Key key{0, static_cast<std::uint32_t>((word.size() + 1) << 24)};
  for (std::size_t at = 0; at < word.size(); ++at) {
    const auto byte = static_cast<unsigned char>(word[at]);
    if (at < sizeof key.low) key.low |= std::uint64_t{byte} << (8 * at);
    if (at >= sizeof key.low) key.high |= std::uint32_t{byte} << (8 * (at - sizeof key.low));
  }
  return key;
}

std::optional<std::uint32_t> WordTable::find(std::string_view word) const {
  const Slot& slot = slots_[probe(word, key_of(word))];
  return slot.high != 0 ? std::optional(slot.id) : std::nullopt;
}

std::uint32_t WordTable::insert(std::string_view word, const Key& key, std::size_t at) {
  if (size() == kMaxWords) {
    throw InputError(
        fmt::format("the text has more than {} different words, which is the limit; "
                    "--tokenize words, --lowercase and --digits zero make fewer",
                    format_count(kMaxWords)));
  }
  const auto id = static_cast<std::uint32_t>(size());
  words_.push_back(word);
  slots_[at] = {key.low, key.high, id};
  if (size() * 8 > slots_.size() * 5) grow();
  return id;
}

void WordTable::grow() {
  const PageArray<Slot> old = std::exchange(slots_, PageArray<Slot>(slots_.size() * 2));
  --shift_;
  for (const Slot& slot : old.span()) {
    if (slot.high == 0) continue;
    std::size_t at = home_of({slot.low, slot.high});
    while (slots_[at].high != 0) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

}  // namespace wordwarp::base
