#include <fmt/core.h>

#include <charconv>

#include "base/format.hpp"
#include "text/delimited.hpp"
#include "text/documents/format_reader.hpp"
#include "text/documents/lines.hpp"

namespace wordwarp::text {
namespace {

enum Column : std::uint8_t { kId, kForm, kLemma, kUpos, kMisc = 9, kColumns };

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
  ConlluReader(io::ByteStream text, DocumentSink& sink) : lines_(std::move(text)), sink_(&sink) {}

  bool read_some() override {
    std::string_view line;
    const bool has_line = lines_.next(line);
    line = has_line ? trim(line) : "";
    if (line.empty() || line.starts_with('#')) {
      if (last_word_ > 0) lines_.fail("the sentence ends inside a contraction; add its words");
      mark_ = SentenceMark::kStarts;
      if (!line.empty()) read_comment(trim(line.substr(1)));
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
    if (key.starts_with("newpar")) sink_->add_gap(Gap::kParagraph);
    if (key.starts_with("newdoc")) {
      is_record_ = true;
      document_.emplace();
      if (!value.empty()) document_->emplace_back("id", value);
    } else if (key.starts_with("meta::") && document_) {
      document_->emplace_back(key.substr(6), value);
    }
  }

  void read_token(std::string_view line) {
    split_at_tabs(line, cells_);
    const std::optional<Id> id = parse_id(cells_[kId]);
    if (cells_.size() != kColumns) {
      lines_.fail(fmt::format("it has {} where CoNLL-U has 10, with tabs between them",
                              base::count_of(cells_.size(), "column")));
    }
    if (!id) lines_.fail("its first column is not an id such as 3, 3-4 or 3.1");
    if (id->mark == '.') return;
    if (id->first == 1 && last_word_ == 0) mark_ = SentenceMark::kStarts;
    if (last_word_ == 0) {
      surface_ = cells_[kForm];
      has_space_after_ = cells_[kMisc].find("SpaceAfter=No") == std::string_view::npos;
    }
    if (id->mark == '-') {
      last_word_ = id->second;
      return;
    }
    labels_.push_back(cells_[kForm]);
    // The lemma of an underscore is one.
    labels_.push_back(cells_[kLemma] == "_" && cells_[kForm] != "_" ? "" : cells_[kLemma]);
    labels_.push_back(cells_[kUpos] == "_" ? "" : cells_[kUpos]);
    if (id->first >= last_word_) finish_token();
  }

  void finish_token() {
    if (document_ && is_record_) sink_->start_record(std::move(*document_));
    if (document_ && !is_record_) sink_->start_document(std::move(*document_));
    document_.reset();
    words_.clear();
    for (std::size_t at = 0; at < labels_.size(); at += kLayers)
      words_.push_back({labels_[at], labels_[at + 1], labels_[at + 2]});
    sink_->add_words(surface_, words_, std::exchange(mark_, SentenceMark::kContinues));
    if (has_space_after_) sink_->add_gap(Gap::kSpace);
    labels_.clear();
    last_word_ = 0;
  }

  LineReader lines_;
  DocumentSink* sink_;
  std::vector<std::string_view> cells_;
  /// Gathered until its first token.
  std::optional<Metadata> document_{std::in_place};
  bool is_record_ = false;
  SentenceMark mark_ = SentenceMark::kStarts;

  std::string surface_;
  bool has_space_after_ = true;
  /// Inside a contraction: the id of its last word.
  std::uint64_t last_word_ = 0;
  base::WordList labels_;
  std::vector<Labels> words_;
};

}  // namespace

std::unique_ptr<FormatReader> open_conllu(io::ByteStream text, const FormatSetting& setting) {
  return std::make_unique<ConlluReader>(std::move(text), *setting.sink);
}

}  // namespace wordwarp::text
