#pragma once

#include <string>
#include <string_view>

#include "text/documents/lines.hpp"
#include "text/tables/delimited.hpp"
#include "text/xml/xml_stream.hpp"

namespace wordwarp::text {

/// Takes a title, an author and a date from a TEI header.
class TeiHeader {
 public:
  void start(std::string_view name, const Metadata& attributes) {
    // The edition's own date is not the text's.
    in_source_ = in_source_ || name == "sourceDesc";
    const bool is_wanted = is_among(name, " title author ") || (name == "date" && in_source_);
    if (!field_.empty() || !is_wanted || !find_attribute(fields_, {name}).empty()) return;
    field_ = name;
    when_ = find_attribute(attributes, {"when"});
  }

  void end(std::string_view name) {
    in_source_ = in_source_ && name != "revisionDesc" && name != "fileDesc";
    if (name != field_) return;
    const std::string value = when_.empty() ? std::string(trim(text_)) : when_;
    if (!value.empty()) fields_.emplace_back(field_, value);
    field_.clear();
    text_.clear();
  }

  void characters(std::string_view text) {
    if (field_.empty()) return;
    for (const char byte : text) {
      const bool is_space = static_cast<unsigned char>(byte) <= ' ';
      if (!is_space || !text_.ends_with(' ')) text_ += is_space ? ' ' : byte;
    }
  }

  [[nodiscard]] const Metadata& fields() const { return fields_; }

 private:
  Metadata fields_;
  std::string field_;
  std::string when_;
  std::string text_;
  bool in_source_ = false;
};

}  // namespace wordwarp::text
