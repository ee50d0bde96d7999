#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "text/delimited.hpp"
#include "text/documents/detect.hpp"
#include "text/documents/entities.hpp"
#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {
namespace {

constexpr std::size_t kNoColumn = SIZE_MAX;
/// By layer.
using Columns = std::array<std::size_t, kLayers>;

Columns named_columns(std::string_view names) {
  constexpr std::array<std::string_view, kLayers> kNames{" word form token ", " lemma ",
                                                         " pos tag upos "};
  Columns columns{kNoColumn, kNoColumn, kNoColumn};
  for (std::size_t at = 0, column = 0; (at = names.find_first_not_of(", ", at)) < names.size();
       ++column) {
    const std::string_view name = names.substr(at, names.find_first_of(", ", at) - at);
    for (std::size_t layer = 0; layer < kLayers; ++layer) {
      if (is_among(to_lower(name), kNames.at(layer)))
        columns.at(layer) = std::min(columns.at(layer), column);
    }
    at += name.size();
  }
  return columns;
}

/// The lemma is the column that most often starts as the word does, and the tag the first other.
Columns guess_columns(std::string_view head) {
  std::array<std::size_t, 3> alike{};
  std::size_t words = 0;
  std::size_t width = 0;
  std::vector<std::string_view> cells;
  while (!head.empty()) {
    split_at_tabs(trim(take_line(head)), cells);
    if (cells[0].starts_with('<') || !holds_letter_or_digit(cells[0])) continue;
    ++words;
    width = std::max(width, cells.size());
    const auto start_of = [](std::string_view cell) { return to_lower(cell).substr(0, 2); };
    for (std::size_t i = 1; i < std::min(cells.size(), alike.size()); ++i)
      alike.at(i) += start_of(cells[i]) == start_of(cells[0]) ? 1 : 0;
  }
  const std::size_t lemma = alike[1] > alike[2] ? 1 : 2;
  if (width < 3 && 3 * alike[1] <= words) return {0, kNoColumn, 1};
  return {0, lemma, 3 - lemma};
}

Columns find_columns(std::string_view head, const std::string& named) {
  constexpr std::string_view kDeclaration = "#vrt positional-attributes:";
  if (!named.empty()) {
    const Columns columns = named_columns(named);
    if (columns[0] != kNoColumn) return columns;
    throw UsageError("--vrt-columns must name the word's, as in word,pos,lemma");
  }
  if (const std::size_t at = head.find(kDeclaration); at != std::string_view::npos) {
    std::string_view rest = head.substr(at + kDeclaration.size());
    if (const Columns columns = named_columns(take_line(rest)); columns[0] != kNoColumn)
      return columns;
  }
  return guess_columns(head);
}

/// Values may stand in either kind of quote, or in none.
Metadata parse_attributes(std::string_view text) {
  Metadata attributes;
  for (std::size_t equals = 0; (equals = text.find('=')) != std::string_view::npos;) {
    const std::string_view name = trim(text.substr(0, equals));
    text = trim_start(text.substr(equals + 1));
    const char end = text.starts_with('"') || text.starts_with('\'') ? text[0] : ' ';
    text.remove_prefix(end == ' ' ? 0 : 1);
    const std::string_view value = text.substr(0, text.find(end));
    attributes.emplace_back(name, replace_entities(value));
    text.remove_prefix(std::min(text.size(), value.size() + 1));
  }
  return attributes;
}

/// It is not XML: nothing need be escaped, and there may be no root.
class VerticalReader final : public FormatReader {
 public:
  VerticalReader(io::ByteStream text, const FormatSetting& setting)
      : columns_(find_columns(valid_prefix(text.peek(kDetectionBytes).substr(0, kDetectionBytes)),
                              setting.options->vertical_columns)),
        lines_(std::move(text)),
        setting_(setting) {}

  bool read_some() override {
    std::string_view line;
    if (!lines_.next(line)) return false;
    const std::string_view bare = trim(line);
    if (bare.size() > 2 && bare.starts_with('<') && bare.ends_with('>') &&
        (bare.find('\t') == std::string_view::npos || bare.find("=\"") != std::string_view::npos)) {
      read_tag(bare.substr(1, bare.size() - 2));
    } else if (!bare.empty()) {
      read_token(line);
    } else if (!has_sentences_) {
      setting_.sink->add_gap(Gap::kParagraph);
    }
    return true;
  }

 private:
  struct Element {
    std::string name;
    Metadata attributes;
    /// Whether its edges are those of a document, and whether anything inside it is none.
    bool is_record;
    bool is_innermost;
  };

  void read_tag(std::string_view tag) {
    const bool closes = tag.starts_with('/');
    const bool is_empty = tag.ends_with('/');
    tag = tag.substr(closes ? 1 : 0, tag.size() - (closes || is_empty ? 1 : 0));
    const std::string_view name = tag.substr(0, tag.find_first_of(" \t"));
    if (name.empty() || name.starts_with('!') || name.starts_with('?')) return;
    is_glued_ = is_glued_ || name == "g";
    const bool is_sentence = is_among(name, " s sentence ");
    const bool is_paragraph = is_among(name, " p paragraph head ");
    has_sentences_ = has_sentences_ || is_sentence;
    starts_sentence_ = starts_sentence_ || is_sentence || is_paragraph;
    if (is_paragraph) setting_.sink->add_gap(Gap::kParagraph);
    if (is_empty) return;
    close(name);  // A tag that was left open ends where the next of its name starts.
    if (!closes) open(name, parse_attributes(tag.substr(name.size())), is_sentence || is_paragraph);
  }

  void open(std::string_view name, Metadata attributes, bool is_running_text) {
    constexpr std::size_t kDeepest = 100;
    if (open_.size() == kDeepest) lines_.fail("tags are nested 100 deep; close some of them");
    const std::string& wanted = setting_.options->document_tag;
    const bool is_inside = std::ranges::any_of(open_, &Element::is_innermost);
    const bool is_document = wanted.empty() ? is_among(name, " text doc ") : name == wanted;
    const bool describes = !is_inside && (is_document || (!is_running_text && !attributes.empty()));
    is_new_record_ = is_new_record_ || describes;
    open_.push_back({std::string(name), describes ? std::move(attributes) : Metadata(), describes,
                     is_document || (wanted.empty() && is_running_text)});
  }

  void close(std::string_view name) {
    const auto found = std::ranges::find(open_, name, &Element::name);
    if (found == open_.end()) return;
    is_new_record_ = is_new_record_ || found->is_record;
    open_.erase(found, found->is_record ? open_.end() : found + 1);
  }

  void read_token(std::string_view line) {
    if (std::exchange(is_new_record_, false)) {
      Metadata metadata;
      for (const Element& element : open_)
        std::ranges::copy(element.attributes, std::back_inserter(metadata));
      setting_.sink->start_record(std::move(metadata));
      starts_sentence_ = true;
    }
    split_at_tabs(line, cells_);
    for (std::size_t layer = 0; layer < kLayers; ++layer) {
      const std::size_t column = columns_.at(layer);
      values_.at(layer) = column < cells_.size() ? replace_entities(cells_[column]) : "";
    }
    if (is_among(values_[1], " <unknown> #unknown# __UNDEF__ ")) values_[1].clear();
    if (!std::exchange(is_glued_, false)) setting_.sink->add_gap(Gap::kSpace);
    SentenceMark mark = has_sentences_ ? SentenceMark::kContinues : SentenceMark::kUnknown;
    if (std::exchange(starts_sentence_, false)) mark = SentenceMark::kStarts;
    setting_.sink->add_token({values_[0], values_[1], values_[2]}, mark);
  }

  Columns columns_;
  LineReader lines_;
  FormatSetting setting_;
  std::vector<Element> open_;
  std::vector<std::string_view> cells_;
  std::array<std::string, kLayers> values_;
  bool is_new_record_ = false;
  bool has_sentences_ = false;
  bool starts_sentence_ = false;
  /// Sketch Engine's `<g/>`: no space stands before the next token.
  bool is_glued_ = false;
};

}  // namespace

std::unique_ptr<FormatReader> open_vertical(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<VerticalReader>(std::move(text), setting);
}

}  // namespace wordwarp::text
