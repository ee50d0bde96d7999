#include "support/lists.hpp"

#include <gtest/gtest.h>
#include <unicode/coll.h>

#include <algorithm>
#include <cmath>

#include "reference/lists.hpp"
#include "support/annotated.hpp"

namespace wordwarp::test {
namespace {

/// Word by word, since a space counts for nothing in the alphabet.
bool is_earlier(const std::string& a, const std::string& b) {
  UErrorCode status = U_ZERO_ERROR;
  static const std::unique_ptr<icu::Collator> collator(
      icu::Collator::createInstance(icu::Locale::getRoot(), status));
  const std::size_t start = a.rfind(' ', std::ranges::mismatch(a, b).in1 - a.begin() - 1) + 1;
  const auto word_of = [&](const std::string& label) {
    const std::size_t at = a[0] == b[0] ? start : 0;
    return label.substr(at, label.find(' ', at) - at);
  };
  return collator->compareUTF8(word_of(a), word_of(b), status) == UCOL_LESS;
}

/// `sorted_by` is a place among the numbers, or else the alphabet decides.
void expect_rows(const List& list, reference::Table expected, std::optional<std::size_t> sorted_by,
                 const ListOptions& how) {
  SCOPED_TRACE(list.method());
  ASSERT_EQ(list.rows_before_limit(), expected.size());
  ASSERT_EQ(list.rows(), std::min<std::uint64_t>(expected.size(), how.limit.value_or(UINT64_MAX)));
  const ListRows rows = list.fetch(0, UINT64_MAX);
  const std::size_t width = list.columns().size() - 1;
  for (std::size_t row = 0; row < rows.labels.size(); ++row) {
    const std::string& label = rows.labels[row];
    const std::vector<double> wanted = std::move(expected[label]);
    expected.erase(label);
    ASSERT_EQ(wanted.size(), width) << label;
    const double* values = &rows.values[row * width];
    for (std::size_t i = 0; i < width; ++i) {
      if (std::isfinite(wanted[i])) {
        ASSERT_NEAR(values[i], wanted[i], 1e-7 * (1 + std::abs(wanted[i])))
            << label << ", " << list.columns()[i + 1].name;
      } else {
        ASSERT_FALSE(std::isfinite(values[i])) << label << ", " << list.columns()[i + 1].name;
      }
    }
    // What is left must all come later.
    for (const auto& [other, numbers] : expected) {
      const double lead = sorted_by ? wanted[*sorted_by] - numbers[*sorted_by] : 0;
      ASSERT_TRUE(lead > 0 || (lead == 0 && is_earlier(label, other)))
          << label << " before " << other;
    }
  }
}

}  // namespace

void expect_reference_lists(unsigned seed, std::size_t most_words, ListOptions how) {
  SCOPED_TRACE(seed);
  Dice dice(seed);
  const Folder folder;
  const reference::AnnotatedCorpus corpus = random_corpus(dice, most_words);
  const Index index = index_of(corpus, folder, dice);
  const Context context{.threads = dice.among({2U, 1U, 5U})};
  how.layer = dice.among({Layer::kWord, Layer::kLemma, Layer::kPos});
  how.case_sensitive = dice.below(3) == 0;
  how.min_count = dice.among({1U, 2U});
  how.memory_bytes = dice.among({1U << 30, 0U, 3000U, 700U});
  if (dice.below(2) == 0) how.limit = dice.below(20);
  const reference::Counting naive{&corpus,
                                  static_cast<std::size_t>(how.layer),
                                  !how.case_sensitive && how.layer != Layer::kPos,
                                  dice.among({1901, 1900, 1903}),
                                  dice.among({"", "the", "det"}),
                                  static_cast<double>(how.min_count)};
  how.where = "year >= " + std::to_string(naive.first_year);
  if (!naive.stop_word.empty()) how.stop_words = {naive.stop_word};
  const auto sorted_by = dice.among<std::optional<std::size_t>>({0, 2, std::nullopt});
  const auto sorted = [&](const char* label) -> const ListOptions& {
    how.sort = sorted_by ? std::array{"count", "", "documents"}.at(*sorted_by) : label;
    return how;
  };

  expect_rows(List::frequencies(index, sorted("word"), context), naive.ngrams(1), sorted_by, how);
  // The last two need keys of two words and of three.
  const int n = dice.among({2, 3, 1, 18, 40});
  expect_rows(List::ngrams(index, n, sorted("ngram"), context), naive.ngrams(n), sorted_by, how);

  const reference::Pattern node = random_pattern(dice, dice.among({0, 2}));
  const CollocateOptions around{dice.among<Span>({{-3, 3}, {1, 2}, {-4, -2}, {2, 5}, {-1, 9}}),
                                dice.below(3) == 0};
  expect_rows(List::collocates(index, {.cql = node.cql}, around, sorted("word"), context),
              naive.collocates(reference::find(corpus, node, false, false, naive.first_year),
                               around.span.first, around.span.last, around.counts_hits),
              sorted_by, how);
  if (naive.first_year > 1900)
    expect_rows(List::keywords(index, {}, how, context), naive.keywords(), sorted_by, how);
  const std::size_t parts = dice.among({0, 2, 7});
  expect_rows(List::dispersion(index, std::nullopt, {parts}, how, context), naive.dispersion(parts),
              sorted_by, how);
}

}  // namespace wordwarp::test
