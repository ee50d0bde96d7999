#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "io/archive.hpp"
#include "text/encoding/decode.hpp"
#include "text/xml/xml_stream.hpp"

namespace wordwarp::text {

/// A document that is a zip of parts, as docx and EPUB are.
class PackedDocument {
 public:
  PackedDocument(io::ByteStream bytes, ReadingLog& log)
      : name_(bytes.name()),
        archive_(io::unpack_archive(std::move(bytes), log.context())),
        log_(&log) {}

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Opens a part as UTF-8, or returns nothing if there is no such part.
  [[nodiscard]] std::optional<io::ByteStream> open(const std::string& path) const {
    const auto part = std::ranges::find(archive_.members, path, &io::UnpackedArchive::Member::path);
    if (part == archive_.members.end()) return std::nullopt;
    return decode(
        {io::open_spooled(name_ + "/" + path, archive_.contents, part->offset, part->size), true},
        "", *log_);
  }

  /// Passes a whole part to the handler, if there is such a part.
  void read_xml(const std::string& path, XmlHandler& handler) const {
    std::optional<io::ByteStream> text = open(path);
    if (!text) return;
    for (XmlStream stream(std::move(*text), handler); stream.read_some();) {
    }
  }

 private:
  std::string name_;
  io::UnpackedArchive archive_;
  ReadingLog* log_;
};

}  // namespace wordwarp::text
