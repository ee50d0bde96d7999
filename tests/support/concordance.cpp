#include "support/concordance.hpp"

#include <gtest/gtest.h>

#include <array>

#include "concord/indexing/build_index.hpp"
#include "reference/concordance.hpp"
#include "support/dice.hpp"
#include "support/helpers.hpp"

namespace wordwarp::test {
namespace {

reference::Document write_document(const Folder& folder, const std::string& name, std::size_t words,
                                   Dice& dice) {
  reference::Document document{folder.path(name)};
  std::string text;
  for (std::size_t i = 0; i <= words; ++i) {
    text += document.gaps.emplace_back(
        dice.among({" ", " ", " ", ", ", ".\r\n", "\n\n", "\t“", " — ", "! ........... "}));
    if (i == words) break;
    text += document.words.emplace_back(
        dice.among({"the", "the", "a", "The", "there", "école", "Zoo", "apple", "ära", "42",
                    "École", "extraordinariamente"}));
  }
  folder.write(name, text);
  return document;
}

void choose_keys(Dice& dice, reference::Request& request, std::string& spec) {
  const bool plain = dice.below(2) == 0;
  for (std::size_t count = dice.among({1, 3, 0, 12, 30}); count > 0; --count) {
    const reference::Key key{plain ? dice.among({'R', 'L', 'N'}) : dice.among({'R', 'L', 'N', 'D'}),
                             1 + static_cast<int>(dice.below(1 + dice.below(15))),
                             dice.below(4) == 0, !plain && dice.below(4) == 0};
    request.keys.push_back(key);
    spec += spec.empty() ? "" : ",";
    spec +=
        key.side == 'D' ? "doc" : key.side + (key.side == 'N' ? "" : std::to_string(key.distance));
    spec += std::string(key.descending ? ":desc" : "") +
            (key.by_frequency && key.side != 'D' ? ":freq" : "");
  }
}

}  // namespace

void expect_reference_concordance(unsigned seed, std::size_t most_words, Ordering how) {
  Dice dice(seed);
  const Folder folder;
  std::vector<reference::Document> documents;
  for (const char* name : {"in/1", "in/2", "in/3", "in/4", "in/5"}) {
    documents.push_back(
        write_document(folder, name, dice.among({dice.below(most_words), dice.below(3)}), dice));
  }
  documents.push_back(write_document(folder, "in/6", 1, dice));
  const Context context{.threads = dice.among({1U, 2U, 5U})};
  OutputFile file(folder.path("index"));
  concord::build_index(std::array{folder.path("in")}, file,
                       {.memory_bytes = dice.among({0U, 30'000U, 1U << 30})}, context, {},
                       dice.among({1U, 50U, 9000U}));
  file.commit();

  Query query{.case_sensitive = dice.below(3) == 0};
  reference::Request request{.case_sensitive = query.case_sensitive,
                             .locale = dice.among({"", "sv"}),
                             .context = dice.among({3U, 10U, 0U}),
                             .limit = dice.among<std::size_t>({1'000'000, 3, 0, 20})};
  for (std::size_t words = dice.among({1, 2, 3}); words > 0; --words) {
    using Both = std::pair<const char*, const char*>;
    const auto [glob, pattern] = dice.among<Both>({{"the", "the"},
                                                   {"*", ".*"},
                                                   {"th*", "th.*"},
                                                   {"a", "a"},
                                                   {"?cole", ".cole"},
                                                   {"*r*e", ".*r.*e"},
                                                   {"The", "The"},
                                                   {"none", "none"}});
    query.words += std::string(glob) + " ";
    request.patterns.emplace_back(pattern);
  }
  choose_keys(dice, request, how.keys);
  how.locale = request.locale;
  how.limit = request.limit;

  const std::string expected = reference::concordance(documents, request);
  for (const SortAlgorithm algorithm : {SortAlgorithm::kRadix, SortAlgorithm::kOddEven}) {
    how.algorithm = algorithm;
    OutputFile lines(folder.path("lines"));
    Concordance::search(Index::open(folder.path("index")), query, how, context)
        .write(lines, {.context = static_cast<int>(request.context)}, context);
    lines.commit();
    EXPECT_EQ(folder.read("lines"), expected) << "seed " << seed << ": " << query.words << how.keys;
  }
}

}  // namespace wordwarp::test
