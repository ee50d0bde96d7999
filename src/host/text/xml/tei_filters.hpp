#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/xml/xml_stream.hpp"

/// Handlers that rearrange TEI before the next handler sees it.
namespace wordwarp::text {

struct XmlEvent {
  enum class Kind : std::uint8_t { kStart, kEnd, kCharacters };
  Kind kind;
  /// An element's name, or the characters.
  std::string text;
  Metadata attributes;
};

/// Moves each note behind the paragraph, the stanza or the turn that it interrupts, so that the
/// words on its two sides are neighbours. A transcriber's remarks count as notes.
class NoteMover final : public XmlHandler {
 public:
  explicit NoteMover(XmlHandler& next) : next_(&next) {}

  void start(std::string_view name, const Metadata& attributes) override;
  void end(std::string_view name) override;
  void characters(std::string_view text) override;

 private:
  XmlHandler* next_;
  std::vector<XmlEvent> notes_;
  /// The number of open elements outside notes, and the number inside a note, the note included.
  std::size_t depth_ = 0;
  std::size_t depth_in_note_ = 0;
  /// The depth of the element whose end the notes wait for, or 0.
  std::size_t host_depth_ = 0;
  /// Whether that element is known to be running text, and not just any element that has some.
  bool is_host_a_block_ = false;
  bool follows_note_ = false;
};

/// ParlaMint lists a sentence's dependencies after its words, as links between their ids. This
/// gives them to the words instead, as the attributes `head` and `deprel` of CoNLL-U.
class LinkResolver final : public XmlHandler {
 public:
  explicit LinkResolver(XmlHandler& next) : next_(&next) {}

  void start(std::string_view name, const Metadata& attributes) override;
  void end(std::string_view name) override;
  void characters(std::string_view text) override;

 private:
  XmlHandler* next_;
  std::vector<XmlEvent> sentence_;
  std::size_t depth_in_sentence_ = 0;
};

}  // namespace wordwarp::text
