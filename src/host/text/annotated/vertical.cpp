#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "text/annotated/vertical_columns.hpp"
#include "text/documents/detect.hpp"
#include "text/documents/entities.hpp"
#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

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

std::size_t count_parts(std::string_view cell) { return std::ranges::count(cell, '|') + 1; }

/// A cell that has no part for each word is true of them all.
std::string_view part_of(std::string_view cell, std::size_t word, std::size_t words) {
  if (words == 1 || count_parts(cell) != words) return cell;
  for (; word > 0; --word) cell.remove_prefix(cell.find('|') + 1);
  return cell.substr(0, cell.find('|'));
}

/// Reads vertical text, which is not XML: nothing need be escaped, and there may be no root.
class VerticalReader final : public FormatReader {
 public:
  VerticalReader(io::ByteStream text, const FormatSetting& setting)
      : setting_(setting), layers_(find_layers(text)), lines_(std::move(text)) {}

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
    /// Whether the element's start and end are edges of a document.
    bool is_record;
    /// Whether no element inside this one may start a document.
    bool is_innermost;
  };

  /// Returns each column's layer, or nothing for a column that is left out.
  [[nodiscard]] std::vector<std::optional<LayerId>> find_layers(io::ByteStream& text) {
    const auto [names, is_doubtful] =
        find_vertical_columns(valid_prefix(text.peek(kDetectionBytes).substr(0, kDetectionBytes)),
                              setting_.options->vertical_columns);
    if (is_doubtful)
      setting_.log->add({Severity::kNote, "took the columns of ",
                         " for " + fmt::to_string(fmt::join(names, ",")) +
                             "; if that is wrong, give --vrt-columns"},
                        text.name());
    const auto column_of = [&all = names](const char* name) -> std::size_t {
      return std::ranges::find(all, name) - all.begin();
    };
    word_column_ = column_of("word");
    if (column_of("norm") < names.size()) norm_column_ = column_of("norm");
    if (column_of("lemma") == names.size() && column_of("lempos") < names.size())
      lempos_column_ = column_of("lempos");
    std::vector<std::optional<LayerId>> layers(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!names[i].empty() && i != word_column_) layers[i] = setting_.sink->layer(names[i]);
    }
    return layers;
  }

  void read_tag(std::string_view tag) {
    const bool closes = tag.starts_with('/');
    const bool is_empty = tag.ends_with('/');
    tag = tag.substr(closes ? 1 : 0, tag.size() - (closes || is_empty ? 1 : 0));
    const std::string_view name = tag.substr(0, tag.find_first_of(" \t"));
    if (name.empty() || name.starts_with('!') || name.starts_with('?')) return;
    if (name == "g") setting_.sink->glue();  // Sketch Engine's mark for no space.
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
    // Documents and plain sentences are known anyway.
    if (!(describes && is_among(name, " text doc ")) && (name != "s" || !attributes.empty()))
      setting_.sink->start_region(name, attributes);
    open_.push_back({std::string(name), describes ? std::move(attributes) : Metadata(), describes,
                     is_document || (wanted.empty() && is_running_text)});
  }

  void close(std::string_view name) {
    const auto found = std::ranges::find(open_, name, &Element::name);
    if (found == open_.end()) return;
    is_new_record_ = is_new_record_ || found->is_record;
    const auto end = found->is_record ? open_.end() : found + 1;
    for (const Element& element : std::span(found, end)) setting_.sink->end_region(element.name);
    open_.erase(found, end);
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
    if (word_column_ >= cells_.size()) lines_.fail("it has no cell in the words' column");
    const std::string surface = replace_entities(cells_[word_column_]);
    const std::size_t words = count_words();
    labels_.clear();
    for (std::size_t word = 0; word < words; ++word) {
      labels_.add(kWordLayer, words == 1
                                  ? surface
                                  : replace_entities(part_of(cells_[norm_column_], word, words)));
      read_labels(word, words);
    }
    setting_.sink->add_gap(Gap::kSpace);
    SentenceMark mark = has_sentences_ ? SentenceMark::kContinues : SentenceMark::kUnknown;
    if (std::exchange(starts_sentence_, false)) mark = SentenceMark::kStarts;
    setting_.sink->add_words(surface, labels_, mark);
  }

  /// ParlaMint writes a contraction on one line, with a bar between the values of its words.
  [[nodiscard]] std::size_t count_words() const {
    if (norm_column_ >= cells_.size() || count_parts(cells_[word_column_]) > 1) return 1;
    const std::string_view norm = trim(cells_[norm_column_]);
    const bool has_empty_part =
        norm.starts_with('|') || norm.ends_with('|') || norm.find("||") != std::string_view::npos;
    return has_empty_part ? 1 : count_parts(norm);
  }

  void read_labels(std::size_t word, std::size_t words) {
    for (std::size_t column = 0; column < cells_.size(); ++column) {
      if (trim(cells_[column]).empty()) continue;
      while (layers_.size() <= column)
        layers_.emplace_back(setting_.sink->layer(fmt::format("column{}", layers_.size() + 1)));
      const std::optional<LayerId> layer = layers_[column];
      const std::string value = replace_entities(part_of(trim(cells_[column]), word, words));
      if (!layer || is_among(value, " <unknown> #unknown# __UNDEF__ ") ||
          (layer == kFeatsLayer && is_among(value, " - _ ")))
        continue;
      labels_.add(*layer, value);
      if (column == lempos_column_) labels_.add(kLemmaLayer, lemma_of_lempos(value));
    }
  }

  FormatSetting setting_;
  std::size_t word_column_ = 0;
  std::size_t norm_column_ = SIZE_MAX;
  /// The `lempos` column, set only if the lemma must be taken from it.
  std::optional<std::size_t> lempos_column_;
  std::vector<std::optional<LayerId>> layers_;
  LineReader lines_;
  std::vector<Element> open_;
  std::vector<std::string_view> cells_;
  Labels labels_;
  bool is_new_record_ = false;
  bool has_sentences_ = false;
  bool starts_sentence_ = false;
};

}  // namespace

std::unique_ptr<FormatReader> open_vertical(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<VerticalReader>(std::move(text), setting);
}

}  // namespace wordwarp::text
