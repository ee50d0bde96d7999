#include "io/file_kinds.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace wordwarp::io {
namespace {

using namespace std::string_view_literals;

bool is_unusual_control(unsigned char byte) {
  return byte < ' ' && (byte < '\t' || byte > '\r') && byte != 0x1B;
}

}  // namespace

bool is_hidden(const std::filesystem::path& name) {
  const std::string& text = name.native();
  return (text.starts_with('.') && text != "." && text != "..") || text.starts_with("~$") ||
         text == "__MACOSX" || text == "desktop.ini" || text == "Thumbs.db";
}

bool is_office_zip(const std::string& name, std::string_view head) {
  constexpr std::size_t kFirstNameAt = 30;
  if (!head.starts_with("PK\3\4") || head.size() < kFirstNameAt) return false;
  const std::string_view first = head.substr(kFirstNameAt);
  constexpr std::array kFirstMembers{"[Content_Types].xml"sv, "_rels/.rels"sv, "docProps/"sv,
                                     "mimetypeapplication/"sv};
  constexpr std::array kExtensions{".docx"sv, ".xlsx"sv, ".pptx"sv, ".odt"sv,
                                   ".ods"sv,  ".odp"sv,  ".epub"sv, ".pages"sv};
  std::string extension = std::filesystem::path(name).extension().string();
  for (char& letter : extension) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return std::ranges::any_of(kFirstMembers, [&](auto known) { return first.starts_with(known); }) ||
         std::ranges::find(kExtensions, extension) != kExtensions.end();
}

bool is_pdf(const std::string& name, std::string_view head) {
  // Readers allow some bytes in front.
  const std::size_t mark = head.substr(0, 1024).find("%PDF-");
  return mark == 0 || (mark != std::string_view::npos && name.ends_with(".pdf"));
}

bool is_own_output(const std::string& name, std::string_view head) {
  if (head.starts_with("\xEF\xBB\xBF")) head.remove_prefix(3);
  const std::string_view line = head.substr(0, head.find('\n'));
  const auto starts_with_columns = [&](std::initializer_list<std::string_view> columns) {
    std::size_t at = line.starts_with("{\"") ? 2 : 0;
    return line.substr(at).starts_with(*columns.begin()) &&
           std::ranges::all_of(columns,
                               [&](auto own) { return (at = line.find(own, at)) != line.npos; });
  };
  const auto starts_list = [&](std::string_view label) {
    return starts_with_columns({label, "count", "per_million"});
  };
  const bool is_page = head.starts_with("<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>") &&
                       head.substr(0, 200).find("body { font: 15px/1.5 system-ui") != head.npos;
  const bool is_vectors =
      name.ends_with(".vec") && !line.empty() && line.find_first_not_of("0123456789 ") == line.npos;
  const bool is_chart = line.starts_with("<svg xmlns=") &&
                        line.ends_with(R"(font-family="sans-serif" font-size="12">)");
  return is_page || is_chart || is_vectors || head.starts_with("{\n  \"settings\": {\n") ||
         starts_with_columns({"document", "position", "left", "node", "right"}) ||
         starts_with_columns({"relation", "word", "count", "log_dice"}) ||
         std::ranges::any_of(std::array{"word", "ngram", "part", "query"}, starts_list);
}

std::optional<std::string> describe_foreign_format(const std::string& name, std::string_view head) {
  if (is_pdf(name, head)) return "a PDF; convert it to text with pdftotext";
  const bool is_parquet = head.starts_with("PAR1") &&
                          (head.substr(4).starts_with('\x15') || name.ends_with(".parquet"));
  if (is_parquet || head.starts_with("ARROW1\0"sv)) {
    return std::string(is_parquet ? "a Parquet" : "an Arrow") +
           " table; read it in Python with pandas, and save it with to_json or to_csv";
  }
  if (head.starts_with("SQLite format 3\0"sv)) return "an SQLite database; export a table as CSV";
  if (is_office_zip(name, head) || head.starts_with("\xD0\xCF\x11\xE0") ||
      head.starts_with("{\\rtf")) {
    return "an office document; save it as docx, CSV or plain text";
  }
  if (head.starts_with("7z\xBC\xAF") || head.starts_with("Rar!\x1A")) {
    return "a 7z or RAR archive; unpack it first";
  }
  return std::nullopt;
}

bool looks_binary(std::string_view head) {
  std::size_t zeros = 0;
  std::size_t controls = 0;
  std::size_t high = 0;
  for (const char byte : head) {
    zeros += byte == '\0' ? 1 : 0;
    controls += is_unusual_control(static_cast<unsigned char>(byte)) ? 1 : 0;
    high += static_cast<unsigned char>(byte) >= 0x80 ? 1 : 0;
  }
  // Structures are padded with zeros. Compressed data and numbers use all bytes alike: a tenth are
  // controls and half are above ASCII. A stray control in text is neither.
  const bool padded = zeros * 10 > head.size() && head.find("\0\0\0"sv) != std::string_view::npos;
  const bool uniform = controls >= 4 && controls * 40 > head.size() && high * 10 > head.size();
  return padded || uniform;
}

}  // namespace wordwarp::io
