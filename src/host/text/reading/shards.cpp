#include "text/reading/shards.hpp"

#include <algorithm>

#include "io/file_kinds.hpp"
#include "text/documents/detect.hpp"
#include "text/encoding/transcoder.hpp"
#include "text/tokens/word_edges.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

constexpr std::size_t kShardBlockBytes = std::size_t{256} << 10;
constexpr std::size_t kLongestCharacter = 4;

/// The first place from `offset` on where a space or a line end follows a token; else the end.
std::uint64_t next_cut(io::FilePart file, std::uint64_t offset, const Context& context) {
  file.bytes.begin = offset;
  io::ByteStream stream = io::open_part(file, context);
  const std::string_view block = stream.peek(kShardBlockBytes);
  std::size_t at = 0;
  while (at < block.size() && is_continuation(block[at])) ++at;
  for (bool in_token = false; at < block.size();) {
    if (in_token && (block[at] == ' ' || is_line_end(block[at]))) return offset + at;
    const int code = next_checked(block, at);
    if (code < 0) break;
    in_token = !is_separator(static_cast<char32_t>(code)) && code != kSoftHyphen;
  }
  return file.bytes.end;
}

}  // namespace

std::vector<std::uint64_t> cut_shards(std::span<const io::FilePart> files, std::size_t shards,
                                      const Context& context) {
  base::Stretch all;
  for (const io::FilePart& file : files) all.end += file.bytes.size();
  std::vector<std::uint64_t> cuts{0};
  std::uint64_t start = 0;
  for (const io::FilePart& file : files) {
    const std::uint64_t end = start + file.bytes.size();
    while (cuts.size() < shards && all.part(cuts.size(), shards).begin < end) {
      const std::uint64_t into = all.part(cuts.size(), shards).begin - start;
      const std::uint64_t cut =
          into == 0 ? 0 : next_cut(file, file.bytes.begin + into, context) - file.bytes.begin;
      cuts.push_back(std::max(cuts.back(), start + cut));
    }
    start = end;
  }
  cuts.resize(shards + 1, all.end);
  return cuts;
}

void keep_whole(std::span<const io::FilePart> files, const std::string& path,
                std::span<std::uint64_t> cuts) {
  std::uint64_t start = 0;
  for (const io::FilePart& file : files) {
    const std::uint64_t end = start + file.bytes.size();
    if (file.path == path) {
      std::ranges::replace_if(cuts, [&](auto cut) { return cut > start && cut < end; }, end);
    }
    start = end;
  }
}

std::vector<io::FilePart> parts_between(std::span<const io::FilePart> files, base::Stretch cuts) {
  std::vector<io::FilePart> parts;
  std::uint64_t start = 0;
  for (io::FilePart file : files) {
    const base::Stretch whole = file.bytes;
    const base::Stretch own = cuts.within({start, start + whole.size()});
    file.bytes = {whole.begin + own.begin - start, whole.begin + own.end - start};
    start += whole.size();
    if (own.size() > 0) parts.push_back(std::move(file));
  }
  return parts;
}

bool is_plain_utf8(const io::FilePart& part, const TextOptions& options, const Context& context) {
  // A tag depends on its sentence, and must not depend on where a shard ends.
  if (!options.tagger.empty()) return false;
  if (!options.encoding.empty() && canonical_encoding(options.encoding) != "UTF-8") return false;
  io::ByteStream stream = io::open_part(part, context);
  std::string_view block = stream.peek(kShardBlockBytes);
  if (part.bytes.begin == 0 && (io::describe_foreign_format(part.path, block) ||
                                io::looks_binary(block) || io::is_own_output(part.path, block) ||
                                detect_format(part.path, block, options) != InputFormat::kText)) {
    return false;
  }
  for (; !block.empty(); block = stream.peek(kShardBlockBytes)) {
    const std::size_t valid = valid_prefix(block).size();
    // UTF-16 and tar can be valid UTF-8, but for their zero bytes.
    if (valid == 0 || block.size() - valid >= kLongestCharacter ||
        block.find('\0') != std::string_view::npos) {
      return false;
    }
    stream.skip(valid);
  }
  return true;
}

}  // namespace wordwarp::text
