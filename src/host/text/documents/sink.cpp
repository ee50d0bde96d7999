#include "text/documents/sink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "text/option_names.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/options.hpp"

namespace wordwarp::text {
namespace {

template <typename Placed>
void move_before(std::size_t offset, std::vector<Placed>& from, std::vector<Placed>& to) {
  const auto later = std::ranges::lower_bound(from, offset, {}, &Placed::offset);
  std::move(from.begin(), later, std::back_inserter(to));
  from.erase(from.begin(), later);
}

}  // namespace

DocumentSink::DocumentSink(const ReadingOptions& options) : options_(&options) {
  for (const std::string_view name : kUsualLayers) layers_.intern(name);
}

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

void DocumentSink::start_region(std::string_view name, const Metadata& attributes) {
  if (options_->only_layer) return;
  ++open_regions_[std::string(name)];
  edges_.push_back({text_.size(), std::string(name), true, attributes});
}

void DocumentSink::end_region(std::string_view name) {
  const auto found = open_regions_.find(name);
  if (found == open_regions_.end() || found->second == 0) return;
  --found->second;
  // A region that holds no text is of no use, and a file of nothing else would pile them up.
  if (!edges_.empty() && edges_.back().is_start && edges_.back().offset == text_.size() &&
      edges_.back().name == name) {
    edges_.pop_back();
  } else {
    edges_.push_back({text_.size(), std::string(name)});
  }
}

LayerId DocumentSink::layer(std::string_view name) {
  constexpr std::size_t kMostLayers = 250;
  constexpr std::size_t kLongestName = 200;
  const std::uint32_t id = layers_.intern(to_name(to_lower(name)));
  if (id < kMostLayers && name.size() <= kLongestName) return static_cast<LayerId>(id);
  throw InputError(fmt::format(
      "{}: a corpus may have {} layers, with names of up to {} bytes; take some out of the file",
      file_, kMostLayers, kLongestName));
}

void DocumentSink::settle_gap() {
  constexpr std::array<std::string_view, 4> kGaps{"", " ", "\n", "\n\n"};
  if (std::exchange(is_glued_, false) && gap_ == Gap::kSpace) gap_ = Gap::kNone;
  if (waiting_) gap_ = Gap::kParagraph;
  if (file_has_text_) text_ += kGaps.at(static_cast<std::size_t>(gap_));
  file_has_text_ = true;
  gap_ = Gap::kNone;
  if (!waiting_) return;
  waiting_->offset = text_.size();
  metadata_bytes_ += bytes_in(waiting_->metadata);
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

void DocumentSink::add_words(std::string_view surface, const Labels& words, SentenceMark mark) {
  surface = trim(surface);
  if (surface.empty()) return;
  if (mark == SentenceMark::kStarts) add_gap(options_->only_layer ? Gap::kParagraph : Gap::kLine);
  if (options_->only_layer) {
    for (std::size_t first = 0; first < words.size(); first = words.end_of_word(first))
      add_value(words, first, *options_->only_layer);
    return;
  }
  settle_gap();
  std::size_t begin = text_.size();
  text_ += surface;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view value = trim(words.value(at));
    if (words.layer(at) == kWordLayer) {
      given_.push_back(
          {make_token(std::exchange(begin, text_.size()), text_.size()),
           std::exchange(mark, mark == SentenceMark::kUnknown ? mark : SentenceMark::kContinues),
           at == 0 && words.end_of_word(0) < words.size(),
           static_cast<std::uint32_t>(labels_.size())});
    }
    if (words.layer(at) == kWordLayer || !value.empty()) labels_.add(words.layer(at), value);
  }
}

/// Where a token has no lemma, its word is the best guess.
void DocumentSink::add_value(const Labels& words, std::size_t first, Layer layer) {
  const std::string_view word = trim(words.value(first));
  std::string_view value = trim(words.find(first, static_cast<LayerId>(layer)));
  file_has_layer_ = file_has_layer_ || !value.empty();
  if (value.empty() && layer == Layer::kLemma) value = word;
  if (value.empty() ||
      (options_->text.tokenization == Tokenization::kWords && !holds_letter_or_digit(word))) {
    return;
  }
  is_glued_ = false;
  add_gap(Gap::kSpace);
  settle_gap();
  const std::size_t begin = text_.size();
  for (std::size_t at = 0; at < value.size();) {
    const char32_t code = next_code_point(value, at);
    append_code_point(text_, is_separator(code) ? U'_' : code);  // No vector file allows a space.
  }
  given_.push_back({make_token(begin, text_.size()), SentenceMark::kUnknown, false, 0});
  add_gap(Gap::kSpace);
}

bool DocumentSink::take(std::size_t least_bytes, Chunk& chunk) {
  if (size() < least_bytes || text_.empty()) return false;
  if (!options_->text.tagger.empty() && take_whole_sentences(chunk)) return true;
  // A long record goes in parts, since cutting a chunk into words takes several times its size.
  const std::size_t part =
      given_.empty() ? std::max(2 * least_bytes, text_.size() / 32) : text_.size();
  std::size_t cut = find_cut(std::string_view(text_).substr(0, part), options_->text);
  if (cut == 0) cut = find_cut(text_, options_->text);
  if (!given_.empty()) cut = std::max<std::size_t>(cut, given_.back().token.end);
  if (cut == 0) check_uncut_size(file_, text_.size());
  if (cut > 0) move_out(cut, chunk);
  return cut > 0;
}

/// Keeps back the last sentence of given tokens, which may go on, with the regions that it starts.
bool DocumentSink::take_whole_sentences(Chunk& chunk) {
  std::size_t first = given_.size();
  while (first > 0 && given_[--first].mark != SentenceMark::kStarts) {
  }
  if (first == 0) return false;
  const std::uint32_t cut = given_[first - 1].token.end;
  move_out(cut, chunk);
  const std::uint32_t first_label = chunk.given[first].first_label;
  for (GivenToken own : std::span(chunk.given).subspan(first)) {
    own.token = {own.token.begin - cut, own.token.end - cut};
    own.first_label -= first_label;
    given_.push_back(own);
  }
  chunk.given.resize(first);
  for (std::size_t at = first_label; at < chunk.labels.size(); ++at)
    labels_.add(chunk.labels.layer(at), chunk.labels.value(at));
  for (; !chunk.edges.empty() && chunk.edges.back().is_start && chunk.edges.back().offset == cut;
       chunk.edges.pop_back())
    edges_.insert(edges_.begin(), std::move(chunk.edges.back()))->offset = 0;
  return true;
}

bool DocumentSink::take_rest(Chunk& chunk) {
  for (const auto& [name, count] : open_regions_) {
    while (count > 0) end_region(name);
  }
  move_out(text_.size(), chunk);
  return chunk.size > 0 || !chunk.edges.empty();
}

void DocumentSink::move_out(std::size_t cut, Chunk& chunk) {
  if (cut > UINT32_MAX - Chunk::kPadding)
    throw InputError(file_ + " has a record of more than 4 GB; split it, or save it as plain text");
  chunk.assign(std::string_view(text_).substr(0, cut));
  text_.erase(0, cut);
  metadata_bytes_ = 0;
  std::swap(chunk.given, given_);
  std::swap(chunk.labels, labels_);
  if (chunk.labels.size() > 0) chunk.layer_names = layers_.words();
  move_before(cut, documents_, chunk.documents);
  move_before(cut + 1, edges_, chunk.edges);
  for (DocumentStart& document : documents_) document.offset -= cut;
  for (RegionEdge& edge : edges_) edge.offset -= cut;
}

void DocumentSink::check_layer() const {
  const Layer layer = options_->only_layer.value_or(Layer::kWord);
  if (layer == Layer::kWord || file_has_layer_) return;
  throw InputError(fmt::format("{} has no {} layer; give annotated text, or leave out --layer",
                               file_, name_of(layer_names(), layer)));
}

void keep_only_layer(const ReadingOptions& options, Chunk& chunk) {
  DocumentSink sink(options);
  sink.start_file("");
  Labels word;
  for (const GivenToken& given : chunk.given) {
    word.clear();
    for (const LayerId layer : {kWordLayer, kLemmaLayer, kPosLayer})
      word.add(layer, chunk.labels.find(given.first_label, layer));
    sink.add_words(word.value(0), word, given.mark);
  }
  sink.take_rest(chunk);
}

}  // namespace wordwarp::text
