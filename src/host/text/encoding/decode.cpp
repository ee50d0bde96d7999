#include "text/encoding/decode.hpp"

#include <fmt/core.h>

#include "io/archive.hpp"
#include "io/decompress.hpp"
#include "io/file_kinds.hpp"
#include "text/documents/detect.hpp"
#include "text/encoding/to_utf8.hpp"
#include "text/encoding/transcoder.hpp"
#include "text/encoding/utf16.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kHeadBytes = std::size_t{16} << 10;

bool has_utf32_bom(std::string_view head) {
  return head.starts_with("\xFF\xFE\0\0"sv) || head.starts_with("\0\0\xFE\xFF"sv);
}

bool has_utf16_bom(std::string_view head) {
  return !has_utf32_bom(head) && (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF"));
}

std::optional<std::string> describe_if_not_text(const std::string& name, std::string_view head,
                                                bool wide) {
  if (auto format = io::describe_foreign_format(name, head)) return format;
  if (!wide && io::looks_binary(head.substr(0, find_utf16_bom(head))))
    return "a binary file, not text";
  return std::nullopt;
}

io::ByteStream without_bom(io::ByteStream text) {
  if (text.peek(kUtf8Bom.size()).starts_with(kUtf8Bom)) text.skip(kUtf8Bom.size());
  return text;
}

}  // namespace

void refuse_or_skip(const std::string& file, bool named_directly, std::string_view what_it_is,
                    ReadingLog& log) {
  if (named_directly) throw InputError(fmt::format("{} is {}", file, what_it_is));
  log.skipped(file, what_it_is);
}

io::ByteStream open_text_file(const std::string& path, const std::string& encoding,
                              ReadingLog& log) {
  io::ByteStream stream = io::decompressed(io::open_file(path, log.context()));
  if (io::is_archive(stream))
    throw InputError(fmt::format("{} is an archive; unpack it and name one file", stream.name()));
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a file that is named is never skipped.
  return *decode({std::move(stream), true}, encoding, log);
}

std::optional<io::ByteStream> decode(io::Input input, const std::string& encoding,
                                     ReadingLog& log) {
  if (input.part_offset) return without_bom(std::move(input.stream));
  const std::string name = input.stream.name();
  const std::string_view head = input.stream.peek(kHeadBytes).substr(0, kHeadBytes);
  const bool has_bom = head.starts_with(kUtf8Bom) || has_utf16_bom(head);
  std::string named;
  if (!has_bom) named = encoding.empty() ? declared_encoding(head) : canonical_encoding(encoding);
  if (has_utf32_bom(head)) named = "UTF-32";
  CodeUnits units =
      named.empty() || named == "UTF-16" ? detect_code_units(head) : CodeUnits::kBytes;
  if (named == "UTF-16" && units != CodeUnits::kBytes) named.clear();

  const bool wide =
      units != CodeUnits::kBytes || named.starts_with("UTF-16") || named.starts_with("UTF-32");
  if (const auto what = describe_if_not_text(name, head, wide)) {
    refuse_or_skip(name, input.named_directly, *what, log);
    return std::nullopt;
  }

  if (!named.empty() && named != "UTF-8")
    return without_bom(to_utf8(std::move(input.stream), named, true, log));
  const bool is_named = !encoding.empty();
  return without_bom(to_utf8(narrow_utf16(std::move(input.stream), units),
                             is_named || has_bom || wide ? "UTF-8" : "", is_named, log));
}

}  // namespace wordwarp::text
