#include "text/documents/sink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "text/delimited.hpp"
#include "text/option_names.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {

void DocumentSink::start_file(const std::string& name) {
  file_ = name;
  records_ = 0;
  file_has_text_ = file_has_layer_ = false;
  start_document();
}

void DocumentSink::start_document(Metadata metadata) { waiting_ = {0, file_, std::move(metadata)}; }

void DocumentSink::start_record(Metadata metadata) {
  // A record that had no text gives its number to the next.
  if (!waiting_ || waiting_->name == file_) ++records_;
  std::string id = std::to_string(records_);
  for (const auto& [field, value] : metadata) id = field == "id" && !value.empty() ? value : id;
  waiting_ = {0, fmt::format("{}#{}", file_, id), std::move(metadata)};
}

void DocumentSink::settle_gap() {
  constexpr std::array<std::string_view, 4> kGaps{"", " ", "\n", "\n\n"};
  if (waiting_) gap_ = Gap::kParagraph;
  if (file_has_text_) text_ += kGaps.at(static_cast<std::size_t>(gap_));
  file_has_text_ = true;
  gap_ = Gap::kNone;
  if (!waiting_) return;
  waiting_->offset = text_.size();
  documents_.push_back(std::move(*waiting_));
  waiting_.reset();
}

void DocumentSink::add_text(std::string_view text) {
  if (text.empty() || options_->only_layer.value_or(Layer::kWord) != Layer::kWord) return;
  settle_gap();
  text_ += text;
}

void DocumentSink::add_flowing_text(std::string_view text) {
  const auto is_space = [](char byte) { return static_cast<unsigned char>(byte) <= ' '; };
  for (std::size_t at = 0; at < text.size();) {
    if (is_space(text[at])) {
      add_gap(Gap::kSpace);
      ++at;
      continue;
    }
    const std::size_t begin = at;
    // Single spaces are right as they stand.
    while (at < text.size() && (!is_space(text[at]) || (text[at] == ' ' && at + 1 < text.size() &&
                                                        !is_space(text[at + 1])))) {
      ++at;
    }
    add_text(text.substr(begin, at - begin));
  }
}

void DocumentSink::add_words(std::string_view surface, std::span<const Labels> words,
                             SentenceMark mark) {
  surface = trim(surface);
  if (surface.empty()) return;
  if (mark == SentenceMark::kStarts) add_gap(options_->only_layer ? Gap::kParagraph : Gap::kLine);
  if (options_->only_layer) {
    for (const Labels& labels : words) add_value(labels, *options_->only_layer);
    return;
  }
  settle_gap();
  std::size_t begin = text_.size();
  text_ += surface;
  for (const Labels& labels : words) {
    given_.push_back(
        {make_token(std::exchange(begin, text_.size()), text_.size()),
         std::exchange(mark, mark == SentenceMark::kUnknown ? mark : SentenceMark::kContinues),
         words.size() > 1 && &labels == words.data()});
    for (const std::string_view label : {labels.word, labels.lemma, labels.pos})
      labels_.push_back(trim(label));
  }
}

/// Where a token has no lemma, its word is the best guess.
void DocumentSink::add_value(const Labels& labels, Layer layer) {
  std::string_view value =
      trim(std::array{labels.word, labels.lemma, labels.pos}.at(static_cast<std::size_t>(layer)));
  file_has_layer_ = file_has_layer_ || !value.empty();
  if (value.empty() && layer == Layer::kLemma) value = trim(labels.word);
  if (value.empty() || (options_->text.tokenization == Tokenization::kWords &&
                        !holds_letter_or_digit(labels.word))) {
    return;
  }
  add_gap(Gap::kSpace);
  settle_gap();
  const std::size_t begin = text_.size();
  for (std::size_t at = 0; at < value.size();) {
    const char32_t code = next_code_point(value, at);
    append_code_point(text_, is_separator(code) ? U'_' : code);  // No vector file allows a space.
  }
  given_.push_back({make_token(begin, text_.size()), SentenceMark::kUnknown, false});
  add_gap(Gap::kSpace);
}

bool DocumentSink::take(std::size_t least_bytes, Chunk& chunk) {
  if (text_.size() < least_bytes) return false;
  const std::size_t cut = std::max<std::size_t>(find_cut(text_, options_->text.tokenization),
                                                given_.empty() ? 0 : given_.back().token.end);
  if (cut == 0) check_uncut_size(file_, text_.size());
  if (cut > 0) move_out(cut, chunk);
  return cut > 0;
}

bool DocumentSink::take_rest(Chunk& chunk) {
  move_out(text_.size(), chunk);
  return chunk.size > 0;
}

void DocumentSink::move_out(std::size_t cut, Chunk& chunk) {
  if (cut > UINT32_MAX - Chunk::kPadding)
    throw InputError(file_ + " has a record of more than 4 GB; split it, or save it as plain text");
  chunk.assign(std::string_view(text_).substr(0, cut));
  text_.erase(0, cut);
  std::swap(chunk.given, given_);
  std::swap(chunk.labels, labels_);
  std::swap(chunk.documents, documents_);
  const auto later = std::ranges::lower_bound(chunk.documents, cut, {}, &DocumentStart::offset);
  std::move(later, chunk.documents.end(), std::back_inserter(documents_));
  chunk.documents.erase(later, chunk.documents.end());
  for (DocumentStart& document : documents_) document.offset -= cut;
}

void DocumentSink::check_layer() const {
  const Layer layer = options_->only_layer.value_or(Layer::kWord);
  if (layer == Layer::kWord || file_has_layer_) return;
  throw InputError(fmt::format("{} has no {} layer; give annotated text, or leave out --layer",
                               file_, base::name_of(layer_names(), layer)));
}

}  // namespace wordwarp::text
