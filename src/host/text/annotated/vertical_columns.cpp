#include "text/annotated/vertical_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "text/documents/lines.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::text {
namespace {

using Names = std::vector<std::string>;

/// Gives a layer's own name to the first column that has one of its other names.
void rename_first(Names& names, std::string_view others, const std::string& name) {
  const auto found =
      std::ranges::find_if(names, [&](const std::string& each) { return is_among(each, others); });
  if (found != names.end() && std::ranges::count(names, name) == 0) *found = name;
}

std::optional<Names> parse_names(std::string_view list) {
  Names names;
  for (std::size_t at = 0; (at = list.find_first_not_of(", ", at)) < list.size();) {
    const std::string_view typed = list.substr(at, list.find_first_of(", ", at) - at);
    // Korp marks a column of sets with a slash.
    std::string name = to_lower(typed.substr(0, typed.find('/')));
    const bool is_left_out = is_among(name, " - _ ") || std::ranges::count(names, name) > 0;
    names.push_back(is_left_out ? "" : std::move(name));
    at += typed.size();
  }
  rename_first(names, " form token ", "word");
  rename_first(names, " tag upos ", "pos");
  return std::ranges::count(names, "word") > 0 ? std::optional(names) : std::nullopt;
}

bool is_small_letter(char byte) { return byte >= 'a' && byte <= 'z'; }

/// Such as NN, VER:pres or $.
bool looks_like_tag(std::string_view cell) {
  const std::string_view start = cell.substr(0, 2);
  return !cell.empty() && is_ascii(start) && std::ranges::none_of(start, is_small_letter) &&
         (cell[0] < '0' || cell[0] > '9') && cell.find(' ') == std::string_view::npos;
}

/// How many of the lines whose first cell is a word have something of each kind in one column.
struct Evidence {
  std::size_t starts_as_word = 0;
  std::size_t equals_word = 0;
  std::size_t tags = 0;
  std::size_t lemposes = 0;
  std::size_t features = 0;
  std::size_t blanks = 0;

  void add(std::string_view word, std::string_view cell) {
    const auto start_of = [](std::string_view text) { return to_lower(text).substr(0, 2); };
    starts_as_word += start_of(cell) == start_of(word) ? 1 : 0;
    equals_word += cell == word ? 1 : 0;
    tags += looks_like_tag(cell) && start_of(cell) != start_of(word) ? 1 : 0;
    lemposes += lemma_of_lempos(cell).size() < cell.size() ? 1 : 0;
    features += cell.find('=', 1) != std::string_view::npos ? 1 : 0;
    blanks += cell.empty() || is_among(cell, " - _ <unknown> ") ? 1 : 0;
  }
};

struct Sample {
  explicit Sample(std::string_view head) {
    for (std::vector<std::string_view> cells; !head.empty();) {
      split_at_tabs(trim(take_line(head)), cells);
      if (cells[0].starts_with('<') || !holds_letter_or_digit(cells[0])) continue;
      ++words;
      is_even = is_even && (width == 0 || width == cells.size() || head.empty());
      has_prose = has_prose || std::ranges::count(cells[0], ' ') > 3;
      width = std::max(width, cells.size());
      columns.resize(std::max(columns.size(), width));
      for (std::size_t i = 1; i < cells.size(); ++i) columns[i].add(cells[0], cells[i]);
    }
  }

  [[nodiscard]] bool most_are(std::size_t count) const { return 10 * count >= 8 * words; }

  std::size_t words = 0;
  std::size_t width = 0;
  bool is_even = true;
  bool has_prose = false;
  std::vector<Evidence> columns = std::vector<Evidence>(4);
};

/// Of the second and the third column, the lemma is the one that more often starts as the word
/// does, and the tag is the other. ParlaMint has the word again, in its normal spelling, first.
Names guess_first_names(const Sample& sample) {
  const std::vector<Evidence>& columns = sample.columns;
  if (sample.width > 3 && sample.most_are(columns[1].equals_word) &&
      !sample.most_are(columns[2].tags) && columns[3].tags > columns[2].tags) {
    if (sample.width != 11) return {"word", "norm", "lemma", "pos"};
    return {"word",           "norm",         "lemma",          "pos",       "feats", "n", "dep",
            "dep_head_lemma", "dep_head_pos", "dep_head_feats", "dep_head_n"};
  }
  if (sample.width < 3 && 3 * columns[1].starts_as_word <= sample.words) return {"word", "pos"};
  if (columns[1].starts_as_word > columns[2].starts_as_word) return {"word", "lemma", "pos"};
  return {"word", "pos", "lemma"};
}

VerticalColumns guess_columns(std::string_view head) {
  const Sample sample(head);
  VerticalColumns guess{guess_first_names(sample), sample.width > 3};
  for (std::size_t i = 1; i < sample.width; ++i) {
    const Evidence& own = sample.columns[i];
    if (i == guess.names.size()) {
      const bool is_feats = own.features > 0 && sample.most_are(own.features + own.blanks) &&
                            std::ranges::count(guess.names, "feats") == 0;
      guess.names.push_back(is_feats ? "feats" : fmt::format("column{}", i + 1));
    } else if (guess.names[i] == "lemma" && sample.most_are(own.lemposes)) {
      guess.names[i] = "lempos";
      guess.is_doubtful = true;
    }
  }
  return guess;
}

}  // namespace

VerticalColumns find_vertical_columns(std::string_view head, const std::string& named) {
  constexpr std::string_view kDeclaration = "#vrt positional-attributes:";
  if (!named.empty()) {
    if (std::optional<Names> names = parse_names(printable(named))) return {std::move(*names)};
    throw UsageError("--vrt-columns must name the word's, as in word,pos,lemma");
  }
  if (const std::size_t at = head.find(kDeclaration); at != std::string_view::npos) {
    std::string_view rest = head.substr(at + kDeclaration.size());
    const std::string_view line = take_line(rest);
    if (std::optional<Names> names = parse_names(line.substr(0, line.find("-->"))))
      return {std::move(*names)};
  }
  return guess_columns(head);
}

bool is_tagger_output(std::string_view head) {
  if (head.find('\t') == std::string_view::npos) return false;
  const Sample sample(head);
  const auto has = [&](const Evidence& tag, const Evidence& lemma) {
    return sample.most_are(tag.tags) && !sample.most_are(lemma.tags) && lemma.starts_as_word > 0 &&
           3 * (lemma.starts_as_word + lemma.blanks) >= sample.words;
  };
  return sample.words > 0 && sample.width == 3 && sample.is_even && !sample.has_prose &&
         (has(sample.columns[1], sample.columns[2]) || has(sample.columns[2], sample.columns[1]));
}

std::string_view lemma_of_lempos(std::string_view value) {
  const bool has_class =
      value.size() > 2 && value.end()[-2] == '-' && is_small_letter(value.back());
  return value.substr(0, value.size() - (has_class ? 2 : 0));
}

}  // namespace wordwarp::text
