#include "wordwarp/index.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

#include "sort/packed_sort.hpp"
#include "support/concordance.hpp"
#include "support/helpers.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/lists.hpp"

namespace wordwarp::concord {
namespace {

TEST(Concordance, PrintsWhatANaiveSearchAndSortDo) {
  for (unsigned seed = 0; seed < 250 && !HasFailure(); ++seed) {
    test::expect_reference_concordance(seed, 200, {.placement = {Backend::kCpu}});
  }
}

/// Enough rows for the parallel sort, and so few values that ties go through every key.
class TiedKeys final : public sort::KeySource {
 public:
  static constexpr std::size_t kKeys = 8;
  TiedKeys() : keys(150'000) {
    std::mt19937 random(1);
    for (auto& row : keys) std::ranges::generate(row, [&] { return random() % 3 * 0x7FFFFFFFU; });
  }
  [[nodiscard]] std::uint64_t rows() const override { return keys.size(); }
  [[nodiscard]] std::span<const int> bits() const override { return bits_; }
  void fetch(std::span<const std::uint64_t> rows, std::size_t first, std::size_t count,
             std::uint32_t* values) const override {
    for (const std::uint64_t row : rows)
      values = std::copy_n(keys[row].begin() + first, count, values);
  }
  std::vector<std::array<std::uint32_t, kKeys>> keys;

 private:
  std::vector<int> bits_ = std::vector<int>(kKeys, 32);
};

TEST(PackedSort, EqualsAStableSortOnManyRows) {
  const TiedKeys source;
  sort::Order expected = sort::row_numbers(0, source.rows());
  std::ranges::stable_sort(expected, {}, [&](std::uint64_t row) { return source.keys[row]; });
  for (const unsigned threads : {1, 2, 5}) {
    EXPECT_TRUE(sort::packed_sort(source, source.rows(), {.threads = threads}) == expected);
    EXPECT_EQ(sort::packed_sort(source, 50, {.threads = threads}),
              sort::Order(expected.begin(), expected.begin() + 50));
  }
}

class StoredIndex : public testing::Test {
 protected:
  StoredIndex() {
    OutputFile file(folder.path("whole"));
    Index::build(std::array{folder.write("a", "“Não” há nação,\nnão há extraordinariamente"),
                            folder.write("b", "há mais")},
                 file);
    file.commit();
    const std::string annotated =
        "<text year='1,5'>\n<u who='A'>\nhá\tV\thaver\troot\nzelo\tN\tzelo\tobj\n</u>\n</text>";
    Index::append(std::array{folder.write("c.vrt", annotated)}, folder.path("whole"));
    whole = folder.read("whole");
  }
  Index open(const std::string& bytes) { return Index::open(folder.write("changed", bytes)); }

  test::Folder folder;
  std::string whole;
};

TEST_F(StoredIndex, EveryTruncationIsNamedAsOne) {
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_CONTAINS(test::error_of([&] { open(whole.substr(0, size)); }), "is truncated") << size;
  }
  EXPECT_CONTAINS(test::error_of([&] { open("plain text"); }), "is not an index");
}

TEST_F(StoredIndex, EveryFlippedByteIsNoticedAndNoneCrashesASearch) {
  EXPECT_NO_THROW(open(whole).verify());
  for (std::size_t at = 0; at < whole.size(); ++at) {
    for (const int flip : {0x01, 0xC0}) {
      std::string damaged = whole;
      damaged[at] = static_cast<char>(damaged[at] ^ flip);
      const std::string path = folder.write("changed", damaged);
      EXPECT_THROW(Index::open(path).verify({.threads = 1}), InputError) << at;
      test::error_of([&] { static_cast<void>(Index::open(path).regions({.threads = 1})); });
      test::error_of([&] { List::frequencies(Index::open(path), {}, {.threads = 1}); });
      for (const Query& query : {Query{"há"}, Query{"n* *", true, true},
                                 Query{.cql = R"(<u> [column4="r.*" & lemma="h.*"] within u)",
                                       .where = "year > 1 & u_who = A"}}) {
        test::error_of([&] {
          OutputFile nowhere("/dev/null");
          Concordance::search(Index::open(path), query, {.keys = "R1:freq,doc,L1"}, {.threads = 1})
              .write(nowhere, {LineFormat::kText}, {.threads = 1});
        });
      }
    }
  }
}

}  // namespace
}  // namespace wordwarp::concord
