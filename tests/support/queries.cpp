#include "support/queries.hpp"

#include <gtest/gtest.h>

#include "concord/lines/hit_lines.hpp"
#include "concord/lines/result.hpp"
#include "support/annotated.hpp"

namespace wordwarp::test {

using reference::Match;

std::vector<Match> matches_of(const Index& index, const Query& query, const Ordering& ordering,
                              unsigned threads) {
  const Concordance found = Concordance::search(index, query, ordering, {.threads = threads});
  const concord::Hits& hits = dynamic_cast<const concord::HitLines&>(*found.data().lines).hits();
  std::vector<Match> matches;
  for (const std::uint64_t row : found.data().order) {
    const concord::Document document = index.data().document_at(hits.starts[row]);
    const std::size_t start = hits.starts[row] - document.begin;
    matches.push_back({document.number, start, start + hits.length(row)});
  }
  return matches;
}

std::size_t expect_reference_matches(unsigned seed, std::size_t most_words, const Ordering& how) {
  std::size_t with_hits = 0;
  Dice dice(seed);
  const Folder folder;
  const reference::AnnotatedCorpus corpus = random_corpus(dice, most_words);
  const Index index = index_of(corpus, folder, dice);
  for (int trial = 0; trial < 10; ++trial) {
    const reference::Pattern pattern = random_pattern(dice, 3);
    const bool within_sentence = dice.below(3) == 0;
    const int year = dice.among({0, 1902});
    Query query{.cql = pattern.cql + (within_sentence ? " within s" : ""),
                .longest_match = dice.below(3) == 0};
    if (year > 0)
      query.cql +=
          dice.among({R"( within <text year="190[2-9]"/>)", R"( :: match.text_year > 1901)"});
    const std::vector<Match> expected =
        reference::find(corpus, pattern, within_sentence, query.longest_match, year);
    EXPECT_EQ(matches_of(index, query, how, dice.among({1U, 3U})), expected)
        << seed << ": " << query.cql;
    with_hits += expected.empty() ? 0 : 1;
  }
  return with_hits;
}

}  // namespace wordwarp::test
