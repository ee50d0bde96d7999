#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "vectors/caseless_index.hpp"
#include "vectors/cosines.hpp"
#include "vectors/table.hpp"
#include "vectors/test_sets.hpp"
#include "wordwarp/evaluate.hpp"
#include "wordwarp/text_input.hpp"

namespace wordwarp {
namespace {

struct Question {
  std::size_t section;
  std::array<std::size_t, 4> rows;
  /// Where the first three rows stand among the test's distinct words.
  std::array<std::size_t, 3> given;
};

struct Answer {
  float score = std::numeric_limits<float>::lowest();
  std::size_t row = std::numeric_limits<std::size_t>::max();

  void take_if_better(const Answer& other) {
    if (other.score > score || (other.score == score && other.row < row)) *this = other;
  }
};

/// Either rule combines three cosines, and a test has far fewer words than questions. So each
/// word's cosines are computed once, and a question only combines three rows of them.
void improve_answer(const Question& question, AnalogyRule rule, const vectors::CosineTile& tile,
                    std::size_t first, const vectors::CaselessIndex& index, Answer& best) {
  const std::span<const float> a = tile.cosines(question.given[0]);
  const float* b = tile.cosines(question.given[1]).data();
  const float* c = tile.cosines(question.given[2]).data();
  std::array<float, vectors::kTileRows> all;
  const std::span scores(all.data(), a.size());
  if (rule == AnalogyRule::kAdd) {
    for (std::size_t i = 0; i < a.size(); ++i) scores[i] = b[i] + c[i] - a[i];
  } else {
    using vectors::shifted_cosine;
    for (std::size_t i = 0; i < a.size(); ++i)
      scores[i] = shifted_cosine(b[i]) * shifted_cosine(c[i]) /
                  (shifted_cosine(a[i]) + vectors::kLeastDivisor);
  }
  const std::span given(question.rows.data(), 3);
  for (std::size_t i = 0; (i = vectors::next_above(scores, i, best.score)) < scores.size(); ++i) {
    if (std::ranges::find(given, index.first_spelling(first + i)) == given.end())
      best = {scores[i], first + i};
  }
}

std::vector<Answer> answer_all(std::span<const Question> questions, AnalogyRule rule,
                               const base::Matrix& words, const base::Matrix& rows,
                               const vectors::CaselessIndex& index, const Context& context) {
  const unsigned threads = thread_count(context);
  std::vector<std::vector<Answer>> answers(threads, std::vector<Answer>(questions.size()));
  std::vector<vectors::CosineTile> tiles;
  while (tiles.size() < threads) tiles.emplace_back(words, base::Stretch{0, words.rows()});
  const std::size_t tasks = (index.rows() + vectors::kTileRows - 1) / vectors::kTileRows;
  base::parallel_for(tasks, threads, [&](std::size_t task, unsigned worker) {
    base::throw_if_cancelled(context);
    const std::size_t first = task * vectors::kTileRows;
    tiles[worker].compute(rows, {first, std::min(index.rows(), first + vectors::kTileRows)});
    for (std::size_t q = 0; q < questions.size(); ++q)
      improve_answer(questions[q], rule, tiles[worker], first, index, answers[worker][q]);
  });
  for (const std::vector<Answer>& partial : answers) {
    for (std::size_t q = 0; q < questions.size(); ++q) answers[0][q].take_if_better(partial[q]);
  }
  return answers[0];
}

std::optional<Question> look_up(const std::array<std::string, 4>& words, std::size_t section,
                                const vectors::CaselessIndex& index) {
  Question question{.section = section};
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::optional<std::size_t> row = index.find(words[i]);
    if (!row) return std::nullopt;
    question.rows[i] = *row;
  }
  return question;
}

/// Fills in `given`, and returns the rows of the distinct words.
std::vector<std::size_t> number_given_words(std::vector<Question>& questions) {
  std::vector<std::size_t> rows;
  std::map<std::size_t, std::size_t> places;
  for (Question& question : questions) {
    for (std::size_t i = 0; i < question.given.size(); ++i) {
      const auto [place, is_new] = places.emplace(question.rows[i], rows.size());
      if (is_new) rows.push_back(question.rows[i]);
      question.given[i] = place->second;
    }
  }
  return rows;
}

}  // namespace

AnalogyScore score_analogies(const Vectors& vectors, const std::string& path,
                             const EvaluationOptions& options, const Context& context) {
  const std::vector<vectors::AnalogySection> sections =
      vectors::parse_analogies(read_text_file(path, context, options.encoding), path, context);
  const vectors::CaselessIndex index(vectors, options.most_frequent, options.case_sensitive);
  AnalogyScore score;
  std::vector<Question> questions;
  std::vector<const std::array<std::string, 4>*> asked;
  for (const vectors::AnalogySection& section : sections) {
    AnalogyTally& tally = score.sections.emplace_back(AnalogyTally{section.name});
    for (const auto& words : section.questions) {
      const std::optional<Question> question = look_up(words, score.sections.size() - 1, index);
      tally.answered += question || options.scores_unknown ? 1 : 0;
      tally.skipped += question ? 0 : 1;
      if (!question && options.scores_unknown) tally.wrong.push_back(words);
      if (!question) continue;
      questions.push_back(*question);
      asked.push_back(&words);
    }
    score.total.answered += tally.answered;
    score.total.skipped += tally.skipped;
  }

  const base::Matrix& rows = vectors.table().rows;
  const base::Matrix words = vectors::unit_rows(rows, number_given_words(questions));
  const std::vector<Answer> answers =
      answer_all(questions, options.rule, words, rows, index, context);
  for (std::size_t q = 0; q < questions.size(); ++q) {
    const std::size_t row = answers[q].row;
    const bool is_right = row < index.rows() && index.first_spelling(row) == questions[q].rows[3];
    AnalogyTally& tally = score.sections[questions[q].section];
    (is_right ? tally.right : tally.wrong).push_back(*asked[q]);
    tally.correct = tally.right.size();
    score.total.correct += is_right ? 1 : 0;
  }
  return score;
}

}  // namespace wordwarp
