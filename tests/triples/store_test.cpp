#include <gtest/gtest.h>

#include "support/helpers.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/triples.hpp"

namespace wordwarp {
namespace {

/// Whatever is wrong with the file, each call either works or says so.
void use_in_every_way(const TripleStore& store) {
  const TextSink ignore = [](std::string_view) {};
  for (const char* query : {"SELECT * { ?s ?p ?o . ?o ?q ?r }", "SELECT * { ?s :likes :b }"})
    test::error_of([&] { store.query(query, ResultFormat::kJson, ignore); });
  test::error_of([&] { store.subgraph("a", 3, Direction::kBoth, ignore); });
  test::error_of([&] { store.write_ntriples(ignore); });
  test::error_of([&] { store.write_chatscript(ignore); });
}

TEST(TripleStore, EveryFlippedOrMissingByteIsNoticedAndNoneMisleadsARead) {
  const test::Folder folder;
  const std::vector input{folder.write("in.tsv", "a\tlikes\tb\nb\tlikes\tc\nc\tsays\t\"hi\"@en\n")};
  TripleStore::load(input, folder.path("store"));
  const std::string whole = folder.read("store");
  const auto open_and_verify = [&](const std::string& bytes) {
    const TripleStore store = TripleStore::open(folder.write("bad", bytes));
    use_in_every_way(store);
    store.verify();
  };
  open_and_verify(whole);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    for (const int bits : {0x01, 0xF0}) {
      std::string flipped = whole;
      flipped[at] = static_cast<char>(flipped[at] ^ bits);
      EXPECT_THROW(open_and_verify(flipped), InputError) << at;
    }
    EXPECT_THROW(open_and_verify(whole.substr(0, at)), InputError) << at;
  }
}

}  // namespace
}  // namespace wordwarp
