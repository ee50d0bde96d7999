#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "base/pages.hpp"
#include "base/word_list.hpp"

namespace wordwarp::base {

/// Numbers distinct strings in order of first appearance. A string of up to 11 bytes lies in its
/// slot, so that nearly every word of a text is found with one cache line and no byte loop.
class WordTable {
 public:
  static constexpr std::size_t kMaxWords = std::size_t{1} << 31;
  /// How far `padded_key` may read from the start of a word, whatever its length.
  static constexpr std::size_t kKeyPadding = 16;
  static constexpr std::uint32_t kMissing = 0xFFFFFFFF;

  /// A short word's bytes and length, or a long word's hash.
  struct Key {
    std::uint64_t low = 0;
    std::uint32_t high = 0;
    bool operator==(const Key&) const = default;
  };

  WordTable();

  static Key key_of(std::string_view word);
  /// The same, faster, for a word whose buffer goes on for `kKeyPadding` bytes.
  static Key padded_key(std::string_view word) {
    return word.size() > kInlineBytes ? hashed_key(word) : inline_key(word.data(), word.size());
  }

  void prefetch(const Key& key) const { __builtin_prefetch(&slots_[home_of(key)]); }

  /// The word's id, a new one if need be.
  std::uint32_t intern(std::string_view word, const Key& key) {
    const std::size_t at = probe(word, key);
    return slots_[at].high != 0 ? slots_[at].id : insert(word, key, at);
  }
  std::uint32_t intern(std::string_view word) { return intern(word, key_of(word)); }
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view word) const;
  /// Looks up many words at once, so that their cache misses overlap. Words are padded as for
  /// `padded_key`. A word that is not in the table gets `kMissing`, and so may one whose hash
  /// another word shares.
  template <typename WordAt>
  void find_all(std::size_t count, const WordAt& word_at, std::uint32_t* ids) const {
    for (std::size_t first = 0; first < count; first += kGroup) {
      find_group(
          std::min(kGroup, count - first), [&](std::size_t i) { return word_at(first + i); },
          ids + first);
    }
  }

  [[nodiscard]] std::size_t size() const { return words_.size(); }
  [[nodiscard]] const WordList& words() const { return words_; }

  [[nodiscard]] WordList take_words() && { return std::move(words_); }

 private:
  static constexpr std::size_t kInlineBytes = 11;
  static constexpr std::size_t kGroup = 128;
  static constexpr std::uint32_t kHashed = 0xFF000000;
  static const std::array<Key, kInlineBytes + 1> kMasks;

  struct Slot {
    std::uint64_t low;
    std::uint32_t high;  ///< 0 in a free slot.
    std::uint32_t id;
  };

  static Key hashed_key(std::string_view word);
  static Key inline_key(const char* word, std::size_t size) {
    Key key;
    std::memcpy(&key.low, word, sizeof key.low);
    std::memcpy(&key.high, word + sizeof key.low, sizeof key.high);
    return {key.low & kMasks[size].low,
            (key.high & kMasks[size].high) | static_cast<std::uint32_t>((size + 1) << 24)};
  }

  [[nodiscard]] std::size_t home_of(const Key& key) const {
    const std::uint64_t mixed = (key.low + (key.high * 0xC2B2AE3D27D4EB4FULL));
    return ((mixed ^ (mixed >> 29)) * 0x9E3779B97F4A7C15ULL) >> shift_;
  }

  /// The word's slot, or the free one where it belongs.
  [[nodiscard]] std::size_t probe(std::string_view word, const Key& key) const {
    for (std::size_t at = home_of(key);; at = (at + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[at];
      if (slot.low == key.low && slot.high == key.high &&
          (key.high != kHashed || words_[slot.id] == word)) {
        return at;
      }
      if (slot.high == 0) return at;
    }
  }

  /// Long words are set aside without a branch, and their text is compared last.
  template <typename WordAt>
  void find_group(std::size_t count, const WordAt& word_at, std::uint32_t* ids) const {
    std::array<Key, kGroup> keys;
    std::array<std::uint32_t, kGroup> places;
    std::size_t long_words = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::string_view word = word_at(i);
      keys[i] = inline_key(word.data(), std::min(word.size(), kInlineBytes));
      places[long_words] = i;
      long_words += word.size() > kInlineBytes ? 1 : 0;
    }
    const auto hashed = std::span(places).first(long_words);
    for (const std::uint32_t i : hashed) keys[i] = hashed_key(word_at(i));
    for (std::size_t i = 0; i < count; ++i) prefetch(keys[i]);
    for (std::size_t i = 0; i < count; ++i) ids[i] = id_by_key(keys[i]);
    for (const std::uint32_t i : hashed) {
      if (ids[i] != kMissing) __builtin_prefetch(words_[ids[i]].data());
    }
    for (const std::uint32_t i : hashed) {
      if (ids[i] != kMissing && words_[ids[i]] != word_at(i)) ids[i] = kMissing;
    }
  }

  [[nodiscard]] std::uint32_t id_by_key(const Key& key) const {
    for (std::size_t at = home_of(key);; at = (at + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[at];
      if (slot.low == key.low && slot.high == key.high) return slot.id;
      if (slot.high == 0) return kMissing;
    }
  }

  std::uint32_t insert(std::string_view word, const Key& key, std::size_t at);
  void grow();

  PageArray<Slot> slots_;
  int shift_;
  WordList words_;
};

}  // namespace wordwarp::base
