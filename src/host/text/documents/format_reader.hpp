#pragma once

#include <memory>

#include "io/inputs.hpp"
#include "text/documents/sink.hpp"
#include "text/reading/reading_log.hpp"

namespace wordwarp::text {

/// Reads one structured file into a sink.
class FormatReader {
 public:
  FormatReader() = default;
  FormatReader(const FormatReader&) = delete;
  FormatReader& operator=(const FormatReader&) = delete;
  virtual ~FormatReader() = default;

  /// Reads one line, record or block, so that a file may be larger than memory. Returns false at
  /// the end.
  virtual bool read_some() = 0;
};

/// What a reader works with. All three must outlive it.
struct FormatSetting {
  const TextOptions* options;
  DocumentSink* sink;
  ReadingLog* log;
};

/// Each of these readers takes valid UTF-8.
std::unique_ptr<FormatReader> open_html(io::ByteStream text, const FormatSetting& setting);
/// Reads a page that is only part of a document, and so does not give the document a title.
std::unique_ptr<FormatReader> open_html_part(io::ByteStream text, const FormatSetting& setting);
std::unique_ptr<FormatReader> open_subtitles(io::ByteStream text, const FormatSetting& setting);
std::unique_ptr<FormatReader> open_xml(io::ByteStream text, const FormatSetting& setting);
std::unique_ptr<FormatReader> open_json_lines(io::ByteStream text, const FormatSetting& setting);
std::unique_ptr<FormatReader> open_csv(io::ByteStream text, const FormatSetting& setting);
std::unique_ptr<FormatReader> open_conllu(io::ByteStream text, const FormatSetting& setting);
std::unique_ptr<FormatReader> open_vertical(io::ByteStream text, const FormatSetting& setting);
std::unique_ptr<FormatReader> open_tagged(io::ByteStream text, const FormatSetting& setting);

/// These return null for a file in a folder that they cannot read, which is then logged as skipped.
std::unique_ptr<FormatReader> open_epub(io::Input input, const FormatSetting& setting);
std::unique_ptr<FormatReader> open_docx(io::Input input, const FormatSetting& setting);

}  // namespace wordwarp::text
