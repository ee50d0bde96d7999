#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::text {
namespace {

constexpr std::string_view kStandardColumns = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC";
constexpr std::size_t kNoColumn = SIZE_MAX;

struct Columns {
  std::size_t count = 0;
  std::size_t id = kNoColumn;
  std::size_t form = kNoColumn;
  std::size_t misc = kNoColumn;
  std::vector<std::pair<std::size_t, LayerId>> layers;
};

/// Parses column names with spaces between them, as CoNLL-U Plus declares its own.
Columns parse_columns(std::string_view names, DocumentSink& sink) {
  Columns columns;
  for (std::size_t at = 0; (at = names.find_first_not_of(" \t", at)) < names.size();) {
    const std::string_view typed = names.substr(at, names.find_first_of(" \t", at) - at);
    const std::string name = to_lower(typed);
    if (name == "id") columns.id = columns.count;
    if (name == "form") columns.form = columns.count;
    if (name == "misc") columns.misc = columns.count;
    if (!is_among(name, " id form word deps misc "))
      columns.layers.emplace_back(columns.count, name == "upos" ? kPosLayer : sink.layer(name));
    ++columns.count;
    at += typed.size();
  }
  return columns;
}

/// A token's id: a word's number, a contraction's range, or an empty node's decimal.
struct Id {
  std::uint64_t first = 0;
  char mark = '\0';
  std::uint64_t second = 0;
};

std::optional<Id> parse_id(std::string_view text) {
  Id id;
  const char* end = text.data() + text.size();
  std::from_chars_result read = std::from_chars(text.data(), end, id.first);
  if (read.ec == std::errc() && read.ptr != end && (*read.ptr == '-' || *read.ptr == '.')) {
    id.mark = *read.ptr;
    read = std::from_chars(read.ptr + 1, end, id.second);
  }
  if (read.ec != std::errc() || read.ptr != end || (id.mark == '-' && id.second < id.first))
    return std::nullopt;
  return id;
}

class ConlluReader final : public FormatReader {
 public:
  ConlluReader(io::ByteStream text, DocumentSink& sink)
      : lines_(std::move(text)), sink_(&sink), columns_(parse_columns(kStandardColumns, sink)) {}

  bool read_some() override {
    std::string_view line;
    const bool has_line = lines_.next(line);
    line = has_line ? trim(line) : "";
    // Where the form comes first, a token may be a number sign.
    const bool is_comment =
        line.starts_with('#') &&
        (columns_.form > 0 || std::ranges::count(line, '\t') + std::size_t{1} != columns_.count ||
         line.starts_with("# "));
    if (line.empty() || is_comment) {
      if (last_word_ > 0) lines_.fail("the sentence ends inside a contraction; add its words");
      mark_ = SentenceMark::kStarts;
      if (is_comment) read_comment(trim(line.substr(1)));
    } else {
      read_token(line);
    }
    return has_line;
  }

 private:
  void read_comment(std::string_view comment) {
    const std::size_t equals = std::min(comment.find('='), comment.size());
    const std::string_view key = trim(comment.substr(0, equals));
    const std::string_view value = trim(comment.substr(std::min(equals + 1, comment.size())));
    if (key == "global.columns") {
      columns_ = parse_columns(value, *sink_);
      if (columns_.form == kNoColumn) lines_.fail("global.columns must name the column FORM");
    } else if (key.starts_with("newdoc")) {
      is_record_ = true;
      document_.emplace();
      if (!value.empty()) document_->emplace_back("id", value);
    } else if (key.starts_with("newpar")) {
      if (!paragraph_) paragraph_.emplace();
      if (is_among(key, " newpar_id newpar ") || key == "newpar id")
        paragraph_->emplace_back("id", value);
    } else if (key.starts_with("meta::") && document_) {
      document_->emplace_back(key.substr(6), value);
    } else if (key != "text" && !value.empty() && std::ranges::count(key, ' ') == 0 &&
               !key.starts_with("global.")) {
      sentence_.emplace_back(key == "sent_id" ? "id" : key, value);
    }
  }

  void read_token(std::string_view line) {
    split_at_tabs(line, cells_);
    if (cells_.size() != columns_.count) {
      lines_.fail(fmt::format("it has {} where this CoNLL-U has {}, with tabs between them",
                              count_of(cells_.size(), "column"), columns_.count));
    }
    const std::optional<Id> id = columns_.id == kNoColumn ? Id() : parse_id(cells_[columns_.id]);
    if (!id) lines_.fail("its id is not one such as 3, 3-4 or 3.1");
    if (id->mark == '.') return;
    if (id->first == 1 && last_word_ == 0) mark_ = SentenceMark::kStarts;
    const std::string_view form = cells_[columns_.form];
    if (last_word_ == 0) {
      const std::string_view misc = columns_.misc == kNoColumn ? "" : cells_[columns_.misc];
      surface_ = form;
      has_space_after_ = misc.find("SpaceAfter=No") == std::string_view::npos;
      if (!paragraph_ && misc.find("NewPar=Yes") != std::string_view::npos) paragraph_.emplace();
    }
    if (id->mark == '-') {
      last_word_ = id->second;
      return;
    }
    words_.add(kWordLayer, form);
    for (const auto& [column, layer] : columns_.layers) {
      // An underscore stands for no value, except as the lemma of an underscore.
      if (cells_[column] != "_" || (layer == kLemmaLayer && form == "_"))
        words_.add(layer, cells_[column]);
    }
    if (id->first >= last_word_) finish_token();
  }

  /// The comments are about whatever starts with the next token.
  void start_regions() {
    if (document_ || paragraph_) sink_->end_region("p");
    if (document_ && is_record_) sink_->start_record(std::move(*document_));
    if (document_ && !is_record_) sink_->start_document(std::move(*document_));
    document_.reset();
    if (paragraph_) {
      sink_->add_gap(Gap::kParagraph);
      sink_->start_region("p", *paragraph_);
    }
    paragraph_.reset();
    if (mark_ != SentenceMark::kStarts) return;
    sink_->end_region("s");
    if (!sentence_.empty()) sink_->start_region("s", sentence_);
    sentence_.clear();
  }

  void finish_token() {
    start_regions();
    sink_->add_words(surface_, words_, std::exchange(mark_, SentenceMark::kContinues));
    if (has_space_after_) sink_->add_gap(Gap::kSpace);
    words_.clear();
    last_word_ = 0;
  }

  LineReader lines_;
  DocumentSink* sink_;
  Columns columns_;
  std::vector<std::string_view> cells_;
  /// The attributes of the next document, paragraph and sentence, gathered until their first token.
  std::optional<Metadata> document_{std::in_place};
  std::optional<Metadata> paragraph_;
  Metadata sentence_;
  bool is_record_ = false;
  SentenceMark mark_ = SentenceMark::kStarts;
  std::string surface_;
  bool has_space_after_ = true;
  /// Inside a contraction: the id of its last word.
  std::uint64_t last_word_ = 0;
  Labels words_;
};

}  // namespace

std::unique_ptr<FormatReader> open_conllu(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<ConlluReader>(std::move(text), *setting.sink);
}

}  // namespace wordwarp::text
