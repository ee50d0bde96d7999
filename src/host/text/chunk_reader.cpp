#include "text/chunk_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/context.hpp"
#include "base/format.hpp"
#include "text/decode.hpp"
#include "text/named_encoding.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::text {
namespace {

constexpr std::size_t kMaxChunkBytes = std::size_t{256} << 20;

/// Whether Unicode's rules always end a word between the two. Chinese may have no other place.
bool is_sure_word_break(char32_t before, char32_t after) {
  constexpr std::u32string_view kNeverInWords = U"!?()[]{}<>/|:@。、！？";
  constexpr std::u32string_view kOnlyInNumbers = U",;，；";
  if (kNeverInWords.find(after) != std::u32string_view::npos) return true;
  const bool follows_letter = (before < 0x80 && is_ascii_letter(static_cast<char>(before))) ||
                              (before >= 0x4E00 && before <= 0x9FFF);
  return follows_letter && kOnlyInNumbers.find(after) != std::u32string_view::npos;
}

}  // namespace

Chunk::Chunk(std::string_view text) : buffer(text.size() + kPadding), size(text.size()) {
  std::ranges::copy(text, buffer.begin());
}

ChunkReader::ChunkReader(std::span<const io::FilePart> files, TextOptions options,
                         const Context& context, std::size_t chunk_bytes)
    : options_(std::move(options)),
      context_(&context),
      chunk_bytes_(chunk_bytes),
      inputs_(files, context),
      log_(context) {
  if (!options_.encoding.empty()) canonical_encoding(options_.encoding);
}

bool ChunkReader::next(Chunk& chunk) {
  const bool starts_document = !document_;
  if (starts_document && !open_next_document()) {
    log_.tell_user();
    return false;
  }
  io::ByteStream& document = *document_;  // NOLINT(bugprone-unchecked-optional-access)
  chunk.document =
      starts_document && !is_continued_ ? std::optional(document.name()) : std::nullopt;
  std::size_t target = carried_.size() + chunk_bytes_;
  chunk.buffer.resize(std::max(chunk.buffer.size(), target + Chunk::kPadding));
  chunk.size = carried_.copy(chunk.buffer.data(), carried_.size());

  std::size_t cut = 0;
  for (; cut == 0; target *= 2) {
    if (!fill(document, chunk, target)) {
      cut = chunk.size;
      document_.reset();
      break;
    }
    cut = find_cut(chunk.text());
    if (cut == 0 && target >= kMaxChunkBytes) {
      throw InputError(
          fmt::format("{} runs for {} with no break between words; check that it is "
                      "text, or try --tokenize words",
                      document.name(), base::format_bytes(target)));
    }
  }
  carried_ = chunk.text().substr(cut);
  chunk.size = cut;
  base::report_progress(*context_,
                        {"reading", "bytes", inputs_.bytes_read(), inputs_.total_bytes()});
  return true;
}

bool ChunkReader::open_next_document() {
  while (std::optional<io::Input> input = inputs_.next()) {
    is_continued_ = input->part_offset.value_or(0) > 0;
    document_ = decode(std::move(*input), options_.encoding, log_);
    if (document_) return true;
  }
  return false;
}

bool ChunkReader::fill(io::ByteStream& document, Chunk& chunk, std::size_t target) {
  chunk.buffer.resize(std::max(chunk.buffer.size(), target + Chunk::kPadding));
  while (chunk.size < target) {
    const std::size_t count =
        document.read({chunk.buffer.data() + chunk.size, target - chunk.size});
    if (count == 0) return false;
    chunk.size += count;
  }
  return true;
}

/// The last place just after a token, so that a run of separators stays whole; 0 if there is none.
std::size_t ChunkReader::find_cut(std::string_view text) const {
  std::size_t at = text.size() - 1;  // The last character may be incomplete, so it is left out.
  while (at > 0 && is_continuation(text[at])) --at;
  if (at == 0) return 0;
  const bool by_words = options_.tokenization != Tokenization::kWhitespace;
  for (char32_t after = previous_code_point(text, at); at > 0;) {
    const std::size_t between = at;
    const char32_t before = previous_code_point(text, at);
    if (!is_separator(before) &&
        (is_separator(after) || (by_words && is_sure_word_break(before, after)))) {
      return between;
    }
    after = before;
  }
  return 0;
}

}  // namespace wordwarp::text
