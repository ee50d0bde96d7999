#include "text/xml/xml_token.hpp"

#include <algorithm>

#include "text/documents/lines.hpp"
#include "text/tables/delimited.hpp"
#include "text/xml/xml_stream.hpp"

namespace wordwarp::text {

void XmlToken::start(std::string_view name, const Metadata& attributes) {
  is_word_ = !is_among(name, " pc c ");
  whole_.attributes = attributes;
  whole_.text.clear();
  inner_.clear();
}

void XmlToken::start_inner_word(const Metadata& attributes) {
  inner_.push_back({attributes});
  is_in_inner_word_ = true;
}

void XmlToken::characters(std::string_view text) {
  whole_.text += text;
  if (is_in_inner_word_) inner_.back().text += text;
}

void XmlToken::rejoin() { whole_.text.resize(trim_end(whole_.text).size()); }

void XmlToken::finish(SentenceMark mark) {
  labels_.clear();
  if (inner_.empty()) add_labels(whole_.text, whole_.attributes, false);
  for (Word& word : inner_) {
    // What is said of the whole holds for a part that says nothing else.
    for (const auto& attribute : whole_.attributes) {
      if (attribute.first != "norm" && find_attribute(word.attributes, {attribute.first}).empty())
        word.attributes.push_back(attribute);
    }
    const std::string_view norm = find_attribute(word.attributes, {"norm"});
    const std::string& own = trim(word.text).empty() ? whole_.text : word.text;
    add_labels(norm.empty() ? own : norm, word.attributes, true);
  }

  const std::string_view join = find_attribute(whole_.attributes, {"join"});
  file_has_own_spaces_ = file_has_own_spaces_ || !find_attribute(whole_.attributes, {"c5"}).empty();
  if (is_word_ && follows_word_ && !file_has_own_spaces_) sink_->add_gap(Gap::kSpace);
  if (is_among(join, " left both ")) sink_->glue();
  sink_->add_words(whole_.text, labels_, mark);
  if (is_among(join, " right both ")) sink_->glue();
  if (trim_end(whole_.text).size() < whole_.text.size()) sink_->add_gap(Gap::kSpace);
  follows_word_ = is_word_;
}

void XmlToken::add_labels(std::string_view text, const Metadata& attributes, bool is_inner) {
  labels_.add(kWordLayer, text);
  labels_.add(kLemmaLayer, find_attribute(attributes, {"lemma", "hw"}));
  const std::string_view description = find_attribute(attributes, {"msd"});
  const bool has_features = description.find('=') != std::string_view::npos;
  std::string_view universal = has_features ? add_features(description) : "";
  if (universal.empty()) universal = find_attribute(attributes, {"upos"});

  std::string_view pos = find_attribute(attributes, {"pos"});
  if (!pos.empty() && !universal.empty()) labels_.add(sink_->layer("upos"), universal);
  if (pos.empty()) pos = universal;
  if (pos.empty()) pos = find_attribute(attributes, {"c5", "type", "ana"});
  labels_.add(kPosLayer, pos);

  for (const auto& [name, value] : attributes) {
    const bool is_taken = is_among(name, " id join lemma hw pos upos ") ||
                          (name == "msd" && has_features) || (name == "norm" && is_inner) ||
                          (name != "c5" && value.data() == pos.data());
    if (is_taken) continue;
    const LayerId layer = sink_->layer(name);
    labels_.add(layer == kWordLayer ? sink_->layer("word_attribute") : layer, value);
  }
}

std::string_view XmlToken::add_features(std::string_view description) {
  std::string_view universal;
  std::string features;
  while (!description.empty()) {
    const std::string_view item = description.substr(0, description.find('|'));
    description.remove_prefix(std::min(description.size(), item.size() + 1));
    const std::string_view value = item.substr(item.find('=') + 1);
    if (item.starts_with("UPosTag=") || item.starts_with("UposTag=")) {
      universal = value;
    } else if (item.starts_with("XPosTag=")) {
      labels_.add(sink_->layer("xpos"), value);
    } else {
      features.append(features.empty() ? "" : "|").append(item);
    }
  }
  if (!features.empty()) labels_.add(kFeatsLayer, features);
  return universal;
}

}  // namespace wordwarp::text
