#include "vectors/word2vec_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

#include "text/encoding/utf16.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::vectors {
namespace {

constexpr std::size_t kMaxColumns = 65'536;
constexpr std::size_t kMaxWordBytes = 8192;
constexpr std::size_t kMaxValueBytes = 64;
constexpr std::string_view kSpace = " \t\r\n";

bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\r'; }

std::string_view skip_any(std::string_view text, std::string_view what) {
  return text.substr(std::min(text.size(), text.find_first_not_of(what)));
}

std::string_view first_line(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, text::is_line_end)};
}

std::string_view word_of(std::string_view line) {
  return {line.begin(), std::ranges::find_if(line, is_blank)};
}

/// Gives each of the blank-separated numbers to `take`, with its place. Returns their count, or
/// nothing if some are not numbers.
template <typename Number, typename Take>
std::optional<std::size_t> parse_numbers(std::string_view text, const Take& take) {
  const char* const end = text.data() + text.size();
  std::size_t count = 0;
  for (const char* at = text.data();; ++count) {
    while (at != end && is_blank(*at)) ++at;
    if (at == end) return count;
    Number value{};
    const auto [after, error] = std::from_chars(*at == '+' ? at + 1 : at, end, value);
    if (error != std::errc() || (after != end && !is_blank(*after))) return std::nullopt;
    take(count, value);
    at = after;
  }
}

std::optional<std::size_t> count_values(std::string_view line) {
  return parse_numbers<double>(line.substr(word_of(line).size()), [](std::size_t, double) {});
}

/// Returns the line without the numbers at its end.
std::string_view before_values(std::string_view line) {
  while (true) {
    while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
    const std::size_t blank = line.find_last_of(" \t");
    if (blank == std::string_view::npos || !count_values(line.substr(blank))) return line;
    line = line.substr(0, blank);
  }
}

/// Parses doubles, so that a value too small for a float becomes zero and not an error.
bool parse_values(std::string_view text, std::span<float> values) {
  return parse_numbers<double>(text, [&](std::size_t at, double value) {
           if (at < values.size()) values[at] = static_cast<float>(value);
         }) == values.size();
}

ParsedRow parse_text_row(std::string_view line, std::span<float> values) {
  // A word may also hold a tab, or follow blanks.
  for (const std::string_view word :
       {word_of(line), line.substr(0, line.find(' ')), word_of(skip_any(line, kSpace))}) {
    if (parse_values({word.end(), line.end()}, values)) return {word};
  }
  // A word may hold spaces too, as in "new york". If it would end in a number, the row is taken to
  // have too many values instead.
  if (const std::string_view words = before_values(line);
      std::ranges::count(words, ' ') < 16 && parse_values(line.substr(words.size()), values))
    return {words};
  const std::string expected = "should be a word and " + count_of(values.size(), "number");
  if (const auto count = count_values(line))
    return {{}, fmt::format("{}, and has {}", expected, *count)};
  const bool has_commas = line.find(',', word_of(line).size()) != std::string_view::npos;
  return {{}, expected + (has_commas ? ", with spaces between them and decimal points" : "")};
}

/// Binary floats soon hold a byte that no written number has. A damaged row of text is still text.
bool is_text_row(std::string_view bytes, std::size_t dim) {
  constexpr std::size_t kTellingBytes = 16;
  const std::string_view line = first_line(bytes);
  std::vector<float> row(dim);
  if (parse_text_row(line, row).problem.empty()) return true;
  const std::string_view values = line.substr(word_of(line).size());
  const std::string_view floats =
      bytes.substr(word_of(line).size()).substr(0, std::max(dim * sizeof(float), kTellingBytes));
  const bool has_controls = std::ranges::any_of(floats, [](char byte) {
    return static_cast<unsigned char>(byte) < ' ' && kSpace.find(byte) == std::string_view::npos;
  });
  // Its last character may be cut.
  if (has_controls || text::valid_prefix(floats).size() + 3 < floats.size()) return false;
  if (values.size() > kTellingBytes) return text::is_ascii(values);
  return !skip_any(values, kSpace).empty() && skip_any(values, "0123456789+-.,eE \t").empty();
}

[[noreturn]] void throw_unknown_format(const std::string& name, std::string_view head) {
  using namespace std::string_view_literals;
  std::string_view what =
      "is not a vector file of word2vec, GloVe or fastText: its first line should give the number "
      "of "
      "words and of dimensions, such as \"70000 100\", or a word and its numbers";
  if (head.empty()) what = "is empty";
  if (head.starts_with("\x93NUMPY"))
    what = "is a NumPy array, which has no words; name a .bin or .vec file";
  if (head.starts_with("\x89WWARP"))
    what = "is a checkpoint or an index; `gpu_w2v --resume` writes a checkpoint's vectors";
  if (head.size() > 1 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5)
    what = "is a Python pickle, such as gensim's own files; export it with save_word2vec_format";
  throw InputError(fmt::format("{} {}", name, what));
}

}  // namespace

RowFormat read_row_format(io::ByteStream& stream) {
  const std::string name = stream.name();
  const std::string_view start = stream.peek(4).substr(0, 4);
  if (const auto units = text::detect_code_units(start); units != text::CodeUnits::kBytes)
    stream = text::narrow_utf16(std::move(stream), units);
  if (stream.peek(3).starts_with(text::kUtf8Bom)) stream.skip(text::kUtf8Bom.size());

  const std::string_view head = stream.peek(kMaxWordBytes + (kMaxColumns * 16));
  const std::string_view line = first_line(skip_any(head, "\r\n"));
  const std::string_view after{line.end(), head.end()};
  RowFormat format{.line_end = after.starts_with('\r') && !skip_any(after, "\r").starts_with('\n')
                                   ? '\r'
                                   : '\n'};
  std::array<std::uint64_t, 3> shape{};
  const auto keep = [&](std::size_t at, std::uint64_t value) {
    shape.at(std::min<std::size_t>(at, 2)) = value;
  };
  if (parse_numbers<std::uint64_t>(line, keep) == 2) {
    if (shape[0] == 0 || shape[0] > INT32_MAX || shape[1] == 0 || shape[1] > kMaxColumns) {
      throw InputError(fmt::format(
          "{}: row 0, the header, announces {} of {}, and the limits are 1 to 2^31 and 1 to {}; "
          "the file is damaged, so copy or write it again",
          name, count_of(shape[0], "word"), count_of(shape[1], "dimension"),
          format_count(kMaxColumns)));
    }
    format.rows = shape[0];
    format.dim = shape[1];
    format.is_text = is_text_row(skip_any(after, kSpace), format.dim);
    stream.skip(head.size() - after.size());
    return format;
  }
  format.dim = count_values(line).value_or(0);
  // A first word with spaces is told from prose by the decimals after it.
  const std::string_view rest = line.substr(before_values(line).size());
  if (format.dim == 0 && std::ranges::count(rest, '.') > 1)
    format.dim = count_values(rest).value_or(0);
  format.is_text = true;
  if (format.dim == 0 || format.dim > kMaxColumns) throw_unknown_format(name, head);
  return format;
}

std::string_view RowCutter::find_rows(std::string_view bytes, std::uint64_t most,
                                      std::vector<std::string_view>& rows) const {
  while (rows.size() < most && !(bytes = skip_any(bytes, "\r\n")).empty()) {
    std::size_t size = bytes.find(format_.is_text ? format_.line_end : ' ');
    if (size == std::string_view::npos && !(format_.is_text && has_ended_)) break;
    size =
        format_.is_text ? std::min(size, bytes.size()) : size + 1 + (format_.dim * sizeof(float));
    if (size > bytes.size()) break;
    if (!format_.is_text || !skip_any(bytes.substr(0, size), kSpace).empty())
      rows.push_back(bytes.substr(0, size));
    bytes.remove_prefix(size);
  }
  return bytes;
}

void RowCutter::next(Block& block, std::uint64_t most) {
  // A block of this size stays in the cache from its reading to its parsing.
  constexpr std::size_t kBlockBytes = std::size_t{256} << 10;
  const std::size_t longest_row = kMaxWordBytes + (format_.dim * kMaxValueBytes);
  block.rows.clear();
  do {
    std::size_t size = carried_.size();
    if (block.bytes.size() < size + kBlockBytes) block.bytes.resize(size + (2 * kBlockBytes));
    carried_.copy(block.bytes.data(), size);
    for (const std::size_t wanted = size + kBlockBytes; size < wanted && !has_ended_;) {
      const std::size_t count = stream_->read({&block.bytes[size], wanted - size});
      has_ended_ = count == 0;
      size += count;
    }
    carried_ = find_rows({block.bytes.data(), size}, most, block.rows);
  } while (block.rows.empty() && !has_ended_ && carried_.size() <= longest_row);
  block.is_cut = block.rows.empty() && !skip_any(carried_, kSpace).empty();
}

ParsedRow parse_row(std::string_view row, const RowFormat& format, std::span<float> values) {
  ParsedRow parsed;
  if (format.is_text) {
    parsed = parse_text_row(row, values);
  } else {
    parsed.word = row.substr(0, row.size() - values.size_bytes() - 1);
    std::memcpy(values.data(), row.data() + parsed.word.size() + 1, values.size_bytes());
  }
  int is_finite = 1;
  for (const float value : values)
    is_finite &= static_cast<int>(std::abs(value) <= std::numeric_limits<float>::max());
  if (is_finite == 0 && parsed.problem.empty())
    parsed.problem = "holds a value that is not a finite number";
  return parsed;
}

}  // namespace wordwarp::vectors
