#include "text/xml/tei_filters.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "text/documents/lines.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

constexpr std::string_view kNotes = " note kinesic vocal incident ";
constexpr std::string_view kRunningText =
    " p ab head l lg item cell label trailer stage u sp seg s sentence paragraph ";

void hand_on(std::vector<XmlEvent>& events, XmlHandler& next) {
  for (const auto& [kind, text, attributes] : events) {
    if (kind == XmlEvent::Kind::kStart) next.start(text, attributes);
    if (kind == XmlEvent::Kind::kEnd) next.end(text);
    if (kind == XmlEvent::Kind::kCharacters) next.characters(text);
  }
  events.clear();
}

bool starts_with_word(std::string_view text) {
  std::size_t at = 0;
  return !text.empty() && is_letter_or_digit(next_code_point(text, at));
}

/// The starts of the syntactic words. A contraction is none itself, but holds some.
std::vector<XmlEvent*> words_of(std::vector<XmlEvent>& sentence) {
  std::vector<XmlEvent*> words;
  bool is_last_open = false;
  for (XmlEvent& event : sentence) {
    if (event.kind == XmlEvent::Kind::kCharacters || !is_among(event.text, " w pc ")) continue;
    const bool starts = event.kind == XmlEvent::Kind::kStart;
    if (std::exchange(is_last_open, starts) && starts) words.pop_back();
    if (starts) words.push_back(&event);
  }
  return words;
}

void resolve_links(std::vector<XmlEvent>& sentence) {
  constexpr std::string_view kPrefix = "ud-syn:";
  const std::vector<XmlEvent*> words = words_of(sentence);
  std::map<std::string, std::size_t, std::less<>> numbers;
  for (std::size_t i = 0; i < words.size(); ++i)
    numbers.emplace("#" + std::string(find_attribute(words[i]->attributes, {"id"})), i + 1);
  for (const XmlEvent& link : sentence) {
    const std::string_view label = find_attribute(link.attributes, {"ana"});
    if (link.text != "link" || !label.starts_with(kPrefix)) continue;
    const std::string_view ends = trim(find_attribute(link.attributes, {"target"}));
    const auto head = numbers.find(ends.substr(0, ends.find(' ')));
    const auto dependent = numbers.find(ends.substr(ends.rfind(' ') + 1));
    if (dependent == numbers.end()) continue;
    std::string relation(label.substr(kPrefix.size()));
    std::ranges::replace(relation, '_', ':');  // An id may hold no colon.
    Metadata& attributes = words[dependent->second - 1]->attributes;
    // The root's head is the sentence.
    attributes.emplace_back("head", std::to_string(head == numbers.end() ? 0 : head->second));
    attributes.emplace_back("deprel", std::move(relation));
  }
}

}  // namespace

void NoteMover::start(std::string_view name, const Metadata& attributes) {
  if (depth_in_note_ > 0 || (host_depth_ > 0 && is_among(name, kNotes))) {
    ++depth_in_note_;
    notes_.push_back({XmlEvent::Kind::kStart, std::string(name), attributes});
    return;
  }
  follows_note_ = false;
  if (!is_host_a_block_ && (is_among(name, kRunningText) || is_among(name, " div doc text "))) {
    hand_on(notes_, *next_);
    host_depth_ = 0;
  }
  if (host_depth_ == 0 && is_among(name, kRunningText)) {
    host_depth_ = depth_ + 1;
    is_host_a_block_ = depth_ > 0;
  } else if (host_depth_ == 0 && name == "w") {
    host_depth_ = depth_;
  }
  ++depth_;
  next_->start(name, attributes);
}

void NoteMover::end(std::string_view name) {
  if (depth_in_note_ > 0) {
    notes_.push_back({XmlEvent::Kind::kEnd, std::string(name)});
    follows_note_ = --depth_in_note_ == 0;
    return;
  }
  const bool ends_host = depth_-- == host_depth_;
  // Any other host may be a document, in which its notes must stay.
  if (ends_host && !is_host_a_block_) hand_on(notes_, *next_);
  next_->end(name);
  if (!ends_host) return;
  hand_on(notes_, *next_);
  host_depth_ = 0;
  is_host_a_block_ = follows_note_ = false;
}

void NoteMover::characters(std::string_view text) {
  if (depth_in_note_ > 0) {
    notes_.push_back({XmlEvent::Kind::kCharacters, std::string(text)});
    return;
  }
  if (std::exchange(follows_note_, false) && starts_with_word(text)) next_->characters(" ");
  if (host_depth_ == 0 && !trim_start(text).empty()) host_depth_ = depth_;
  next_->characters(text);
}

void LinkResolver::start(std::string_view name, const Metadata& attributes) {
  if (depth_in_sentence_ == 0 && (name != "s" || find_attribute(attributes, {"id"}).empty()))
    return next_->start(name, attributes);
  ++depth_in_sentence_;
  sentence_.push_back({XmlEvent::Kind::kStart, std::string(name), attributes});
}

void LinkResolver::end(std::string_view name) {
  if (depth_in_sentence_ == 0) return next_->end(name);
  sentence_.push_back({XmlEvent::Kind::kEnd, std::string(name)});
  if (--depth_in_sentence_ > 0) return;
  resolve_links(sentence_);
  hand_on(sentence_, *next_);
}

void LinkResolver::characters(std::string_view text) {
  if (depth_in_sentence_ == 0) return next_->characters(text);
  sentence_.push_back({XmlEvent::Kind::kCharacters, std::string(text)});
}

}  // namespace wordwarp::text
