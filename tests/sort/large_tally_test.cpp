#include "sort/large_tally.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>

#include "base/varint.hpp"

namespace wordwarp::sort {
namespace {

using Words = std::vector<std::uint64_t>;

TEST(Varint, KeepsEveryLength) {
  for (int bits = 1; bits <= 64; ++bits) {
    for (const std::uint64_t value : {std::uint64_t{1} << (bits - 1), UINT64_MAX >> (64 - bits)}) {
      std::array<char, base::kLongestVarint> bytes{};
      const char* end = base::put_varint(value, bytes.data());
      EXPECT_EQ(end - bytes.data(), std::min((bits + 6) / 7, 9));
      std::fill(bytes.begin() + (end - bytes.data()), bytes.end(), '\xff');
      std::uint64_t read = 0;
      EXPECT_EQ(base::get_varint(bytes.data(), read), end);
      EXPECT_EQ(read, value);
    }
  }
}

constexpr std::uint64_t kGroupMask = 0xff;
constexpr std::uint64_t kKeysPerGroup = 333;

/// A word has few values, so that keys repeat, or differ only in their lowest word.
Words random_keys(const KeyShape& shape, std::size_t count) {
  std::mt19937_64 random(shape.bits);
  Words values(12'000 / (shape.words * shape.words * shape.words * shape.words));
  std::ranges::generate(values, std::ref(random));
  Words keys;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t word = 0; word < shape.words; ++word)
      keys.push_back(values[random() % (word == 0 ? values.size() : 6)]);
    keys.back() >>= (64 * shape.words) - shape.bits;
    keys[i * shape.words] = (keys[i * shape.words] & ~kGroupMask) | (i / kKeysPerGroup);
  }
  return keys;
}

Words tally_by_map(const Words& keys, std::size_t words) {
  std::map<Words, std::multiset<std::uint64_t>> groups_by_key;
  for (std::size_t at = 0; at < keys.size(); at += words) {
    Words high_first(words);
    std::ranges::reverse_copy(std::span(keys).subspan(at, words), high_first.begin());
    high_first.back() &= ~kGroupMask;
    groups_by_key[high_first].insert(keys[at] & kGroupMask);
  }
  Words records;
  for (const auto& [key, groups] : groups_by_key) {
    records.insert(records.end(), key.rbegin(), key.rend());
    records.push_back(groups.size());
    records.push_back(std::set(groups.begin(), groups.end()).size());
  }
  return records;
}

TEST(LargeTally, EqualsAMapForKeysOfAnyWidthInAnyMemory) {
  constexpr std::size_t kCount = 30'000;
  for (const std::uint32_t bits : {30, 64, 72, 96, 97, 128, 160, 200}) {
    const KeyShape shape{(bits + 63) / 64, bits, kGroupMask};
    const Words keys = random_keys(shape, kCount);
    const auto keys_of = [&](base::Stretch piece) {
      base::PageArray<std::uint64_t> some(piece.size() * shape.words);
      std::copy_n(&keys[piece.begin * shape.words], some.size(), some.data());
      return some;
    };
    const auto job_for = [&](base::Stretch piece) {
      return TallyJob{shape, piece.begin / kKeysPerGroup, (piece.end - 1) / kKeysPerGroup};
    };
    const Words expected = tally_by_map(keys, shape.words);
    for (const std::uint64_t memory : {20'000, 900'000}) {
      Words records;
      tally_all({kCount, shape, keys_of, job_for, "keys"}, {}, memory, {.threads = 3},
                [&](std::span<const std::uint64_t> some) {
                  records.insert(records.end(), some.begin(), some.end());
                });
      const std::size_t stride = shape.words + base::kTallyWords;
      for (std::size_t at = stride - 1; at < records.size(); at += stride)
        records[at] = groups_in(records[at]);
      EXPECT_TRUE(records == expected) << bits << " bits in " << memory << " bytes";
    }
  }
}

}  // namespace
}  // namespace wordwarp::sort
