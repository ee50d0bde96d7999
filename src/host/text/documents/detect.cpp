#include "text/documents/detect.hpp"

#include <algorithm>
#include <filesystem>

#include "io/file_kinds.hpp"
#include "text/annotated/vertical_columns.hpp"
#include "text/documents/lines.hpp"
#include "text/encoding/transcoder.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {
namespace {

namespace fs = std::filesystem;

/// A file's name in lower case, and without a compressor's extension.
fs::path plain_name(const std::string& name) {
  const fs::path file = ascii_lower(fs::path(name).filename().native());
  return is_among(file.extension().native(), " .gz .bz2 .xz .zst ") ? file.stem() : file;
}

bool is_conllu(std::string_view head) {
  if (head.starts_with("# global.columns")) return true;
  std::string_view line;
  while (!head.empty() && (line.empty() || line.starts_with('#'))) line = trim(take_line(head));
  return std::ranges::count(line, '\t') == 9 && (line.starts_with("1\t") || line.starts_with("1-"));
}

/// Tags stand alone in their lines, and nearly all other lines are cells or single tokens.
bool is_vertical(std::string_view head) {
  std::size_t tokens = 0;
  std::size_t others = 0;
  while (!head.empty()) {
    const std::string_view line = trim(take_line(head));
    if (line.starts_with('<') && line.ends_with('>') &&
        line.find("></") == std::string_view::npos && std::ranges::count(line, '<') == 1) {
      continue;
    }
    const bool is_token = line.find('\t') != std::string_view::npos && !line.ends_with("/>") &&
                          line.find("</") == std::string_view::npos;
    if (!line.empty()) ++(is_token ? tokens : others);
  }
  return tokens > 4 * others;
}

/// Whatever its name, a file that starts with a key and a colon.
bool is_json(std::string_view head) {
  if (head.starts_with('[')) head = trim_start(head.substr(1));
  if (!head.starts_with('{') || !(head = trim_start(head.substr(1))).starts_with('"')) return false;
  const std::size_t end = head.find('"', 1);
  return end < 200 && trim_start(head.substr(end + 1)).starts_with(':');
}

bool is_subtitles(std::string_view head) {
  const std::string_view first = trim(take_line(head));
  if (first.starts_with("WEBVTT")) return true;
  return first.find_first_not_of("0123456789") == first.npos &&
         is_cue_timing(trim(take_line(head)));
}

/// Nine tokens in ten end in a tag with no small letter.
bool is_tagged(std::string_view head) {
  std::size_t tagged = 0;
  std::size_t others = 0;
  bool has_capital = false;
  for (std::size_t at = 0;
       (at = head.find_first_not_of(" \t\r\n", at)) < head.size() && others < 200;) {
    const std::string_view token = head.substr(at, head.find_first_of(" \t\r\n", at) - at);
    const std::string_view tag = token.substr(find_tag(token));
    const auto is_small = [](char byte) { return byte >= 'a' && byte <= 'z'; };
    has_capital = has_capital || std::ranges::any_of(tag, is_ascii_letter);
    ++(tag.empty() || std::ranges::any_of(tag, is_small) ? others : tagged);
    at += token.size();
  }
  return has_capital && tagged >= 2 && tagged >= 9 * others;
}

bool starts_html(std::string_view head) {
  const std::string lower = ascii_lower(head.substr(0, 1024));
  std::string_view rest = lower;
  while (rest.starts_with("<?") || rest.starts_with("<!--")) {
    rest.remove_prefix(std::min(rest.size(), rest.find(rest[1] == '?' ? "?>" : "-->")));
    rest.remove_prefix(std::min(rest.size(), rest.find('<')));
  }
  return rest.starts_with("<!doctype html") || rest.starts_with("<html");
}

}  // namespace

std::size_t find_tag(std::string_view token) {
  const std::size_t at = token.rfind('_');
  return at == 0 || at == std::string_view::npos || at + 1 == token.size() ? token.size() : at;
}

InputFormat detect_format(const std::string& name, std::string_view head,
                          const TextOptions& options) {
  if (options.format != InputFormat::kAuto) return options.format;
  const std::string extension = plain_name(name).extension();
  head = trim_start(valid_prefix(head.substr(0, kDetectionBytes)));
  if (head.empty()) return InputFormat::kText;
  if (is_among(extension, " .conllu .conll-u .conllup .cupt ") || is_conllu(head))
    return InputFormat::kConllu;
  if (is_among(extension, " .srt .vtt ") || is_subtitles(head)) return InputFormat::kSubtitles;
  if (is_among(extension, " .csv .tsv ")) return InputFormat::kCsv;
  if (is_among(extension, " .html .htm .xhtml ") || starts_html(head)) return InputFormat::kHtml;
  if (is_among(extension, " .vrt .vert ") || (head.starts_with('<') && is_vertical(head)))
    return InputFormat::kVertical;
  if (is_among(extension, " .xml .tei ") || head.starts_with("<?xml") || head.starts_with("<TEI"))
    return InputFormat::kXml;
  if (is_among(extension, " .jsonl .ndjson .json ") || is_json(head))
    return InputFormat::kJsonLines;
  const bool has_columns = !options.vertical_columns.empty() && is_vertical(head);
  if (has_columns || is_tagger_output(head)) return InputFormat::kVertical;
  return is_tagged(head) ? InputFormat::kTagged : InputFormat::kText;
}

InputFormat detect_binary_format(io::ByteStream& bytes, const TextOptions& options) {
  for (const InputFormat format : {InputFormat::kDocx, InputFormat::kEpub, InputFormat::kPdf}) {
    if (options.format == format) return format;
  }
  const std::string extension = plain_name(bytes.name()).extension();
  const std::string_view head = bytes.peek(kDetectionBytes);
  if (io::is_pdf(bytes.name(), head)) return InputFormat::kPdf;
  if (!io::is_office_zip(bytes.name(), head)) return InputFormat::kAuto;
  if (extension == ".epub" || head.substr(0, 100).find("application/epub") != head.npos)
    return InputFormat::kEpub;
  return is_among(extension, " .xlsx .pptx .odt .ods .odp .pages ") ? InputFormat::kAuto
                                                                    : InputFormat::kDocx;
}

bool is_metadata_table(const std::string& name) {
  return is_among(plain_name(name).native(), " metadata.csv metadata.tsv ");
}

std::string declared_encoding(std::string_view head) {
  // Text above ASCII that is valid UTF-8 is not in any other encoding by chance.
  const std::string_view valid = valid_prefix(head);
  if (!trim_start(valid).starts_with('<') || (valid.size() + 4 > head.size() && !is_ascii(valid)))
    return {};
  const std::string lower = ascii_lower(head.substr(0, 2048));
  const bool is_xml = lower.starts_with("<?xml");
  std::size_t at = is_xml ? lower.find("encoding") : lower.find("charset", lower.find("<meta"));
  if (at >= (is_xml ? lower.find("?>") : lower.size())) return {};
  at = std::min(lower.size(), lower.find_first_not_of(" =\"'", lower.find('=', at)));
  try {
    const std::string name =
        canonical_encoding(lower.substr(at, lower.find_first_of(" \"';/>", at) - at));
    const bool is_detected = name.starts_with("UTF-") || name == canonical_encoding("cp1252") ||
                             is_among(name, " ISO-8859-1 US-ASCII ");
    return is_detected ? "" : name;
  } catch (const UsageError&) {
    return {};
  }
}

}  // namespace wordwarp::text
