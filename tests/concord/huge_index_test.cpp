// Positions and offsets past 2^32, in an index that is nearly all holes and so takes no disk.

#include <gtest/gtest.h>

#include <array>

#include "base/bytes.hpp"
#include "concord/indexing/segment_writer.hpp"
#include "io/container_growth.hpp"
#include "support/helpers.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {
namespace {

constexpr std::uint64_t kGap = std::uint64_t{1} << 32;

/// Gives an index a segment that moves all its tokens `kGap` places on. No posting names those
/// before them.
void move_past_gap(const std::string& path) {
  const IndexData small(path);
  io::ContainerGrowth growth(small.file(), kIndexKind);
  SegmentWriter out(growth.writer(), nullptr);
  out.schema = small.schema();
  for (const auto& [name, at] :
       {std::pair("tokens", kGap * sizeof(std::uint32_t)), std::pair("sentences", kGap / 8),
        std::pair("postings.text", kGap)}) {
    out.write_bytes(name, 0, {});
    out.write_bytes(name, at, small.file().section(name));
  }
  for (const char* name : {"blocks", "postings.starts"}) {
    const Column old(small.file(), name);
    out.write_column(name, 0, old.size(), [&](std::uint64_t i) { return old[i] + kGap; });
  }
  out.write_bytes("documents", sizeof(std::uint64_t),
                  base::bytes_of(std::array{small.document(0).end + kGap, small.tokens() + kGap}));
  out.finish();
  growth.commit();
}

TEST(HugeIndex, FindsSortsAndPrintsHitsPastFourBillionTokens) {
  const test::Folder folder;
  OutputFile file(folder.path("huge"));
  Index::build(std::array{folder.write("text/a", "one red fox and one red ant"),
                          folder.write("text/b", "a red bee")},
               file);
  file.commit();
  move_past_gap(folder.path("huge"));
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
