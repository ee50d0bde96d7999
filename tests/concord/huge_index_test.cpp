// Positions and offsets past 2^32, in an index that is nearly all holes and so takes no disk.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/bytes.hpp"
#include "concord/index_data.hpp"
#include "support/helpers.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {
namespace {

constexpr std::uint64_t kGap = std::uint64_t{1} << 32;
/// One type, whose list is empty.
constexpr std::array<std::uint32_t, 3> kEmptySegment{1, 0, 12};

/// Nothing, unless the section holds positions or offsets.
std::vector<std::uint64_t> moved_past_gap(std::size_t section, std::string_view old,
                                          std::uint64_t new_segments) {
  std::vector<std::uint64_t> moved;
  if (section == kDocumentStarts) {
    for (const std::uint64_t start : base::values_in<std::uint64_t>(old))
      moved.push_back(moved.empty() ? 0 : start + kGap);
  }
  if (section == kSegmentOffsets) {
    for (std::uint64_t i = 0; i < new_segments; ++i) moved.push_back(i * sizeof kEmptySegment);
    for (const std::uint64_t offset : base::values_in<std::uint64_t>(old))
      moved.push_back(offset + (new_segments * sizeof kEmptySegment) + kGap);
  }
  return moved;
}

/// Copies an index with `kGap` more tokens at its start, which no posting names.
void write_with_gap(const IndexData& small, const std::string& path) {
  const std::string zeros(std::size_t{1} << 16, '\0');
  std::ofstream file(path, std::ios::binary);
  const auto write_or_skip = [&](std::string_view bytes) {
    const auto size = static_cast<std::streamsize>(bytes.size());
    if (bytes.data() == zeros.data()) {
      file.seekp(size, std::ios::cur);
    } else {
      file.write(bytes.data(), size);
    }
  };
  io::ContainerWriter writer(write_or_skip, kIndexKind);
  const auto add_zeros = [&](std::uint64_t bytes) {
    for (; bytes > 0; bytes -= zeros.size()) writer.append(zeros);
  };
  const std::uint64_t new_segments = kGap / small.setting(kSegmentTokens);

  for (std::size_t section = 0; section < kSectionCount; ++section) {
    const std::string_view old = small.file().section(section);
    if (section == kFormOfToken) add_zeros(kGap * sizeof(std::uint32_t));
    if (section == kSentenceBits) add_zeros(kGap / 8);
    if (section == kSegmentBytes) {
      for (std::uint64_t i = 0; i < new_segments; ++i) writer.append(base::bytes_of(kEmptySegment));
      add_zeros(kGap);
    }
    const std::vector<std::uint64_t> moved = moved_past_gap(section, old, new_segments);
    writer.add_section(moved.empty() ? old : base::bytes_of(moved));
  }
  writer.finish();
}

TEST(HugeIndex, FindsSortsAndPrintsHitsPastFourBillionTokens) {
  const test::Folder folder;
  OutputFile file(folder.path("small"));
  Index::build(std::array{folder.write("text/a", "one red fox and one red ant"),
                          folder.write("text/b", "a red bee")},
               file);
  file.commit();
  write_with_gap(IndexData(folder.path("small")), folder.path("huge"));
  const Index index = Index::open(folder.path("huge"));
  EXPECT_EQ(index.tokens(), 4'294'967'306);

  const auto lines = [&](const Query& query, const std::string& keys) {
    std::string printed;
    Concordance::search(index, query, {.keys = keys, .placement = {Backend::kCpu}})
        .write([&](std::string_view part) { printed += part; }, {.context = 1});
    return printed.substr(printed.find('\n') + 1);
  };
  const std::string fox = folder.path("text/a") + "\t4294967297\tone \tred\t fox\n";
  const std::string ant = folder.path("text/a") + "\t4294967301\tone \tred\t ant\n";
  const std::string bee = folder.path("text/b") + "\t1\ta \tred\t bee\n";
  EXPECT_EQ(lines({"red"}, "R1"), ant + bee + fox);
  EXPECT_EQ(lines({"red"}, "L1"), bee + fox + ant);
  EXPECT_EQ(lines({.cql = R"("r.d" within s)"}, "doc:desc"), bee + fox + ant);
  EXPECT_EQ(lines({.words = "red", .where = R"(document = ".*b")"}, ""), bee);
  EXPECT_EQ(lines({.words = "red", .with = R"("ant")", .span = {1, 1}}, ""), ant);
  EXPECT_EQ(Concordance::count(index, {.cql = R"("one" [] "ant")"}), 1);
}

}  // namespace
}  // namespace wordwarp::concord
