#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/format.hpp"
#include "text/unicode.hpp"
#include "text/utf16.hpp"
#include "vectors/word2vec_format.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::vectors {
namespace {

constexpr std::size_t kMaxColumns = 65'536;
constexpr std::size_t kMaxWordBytes = 8192;
constexpr std::size_t kMaxValueBytes = 64;
constexpr std::string_view kBlanks = " \t";
constexpr std::string_view kBlanksAndLineEnds = " \t\r\n";

std::string_view trim_start(std::string_view text, std::string_view what) {
  return text.substr(std::min(text.size(), text.find_first_not_of(what)));
}

/// Fills `values` from blank-separated numbers, if the text is exactly that many.
template <typename Number>
bool parse_numbers(std::string_view text, std::span<Number> values) {
  for (Number& value : values) {
    text = trim_start(text, kBlanks);
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    if (error != std::errc() || (!text.empty() && text[0] != ' ' && text[0] != '\t')) return false;
  }
  return trim_start(text, kBlanks).empty();
}

std::string_view first_line(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, text::is_line_end)};
}

class Reader {
 public:
  Reader(io::ByteStream stream, const Context& context)
      : stream_(std::move(stream)), context_(&context) {}

  Table read() {
    read_header();
    const bool is_text = rows_are_text();
    Table table{.rows = base::Matrix(0, dim_)};
    std::vector<double> numbers(dim_);
    std::uint64_t repeats = 0;
    for (row_ = 0; row_ < words_; ++row_) {
      if (row_ % 4096 == 0) base::report_progress(*context_, {"loading", "words", row_, words_});
      // Rows are added as they arrive, so that a false header cannot claim the memory.
      const std::size_t id = table.words.size();
      if (id == table.rows.rows()) table.rows.resize_rows(std::min(words_, (2 * id) + 64));
      const std::span<float> values = table.rows.row(id);
      const std::string_view word =
          is_text ? take_text_row(numbers, values) : take_binary_row(values);
      if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
        fail("holds a value that is not a finite number");
      }
      repeats += table.words.intern(word) != id ? 1 : 0;
    }
    if (!next_bytes().empty()) fail("is one more than the header announces");
    table.rows.resize_rows(table.words.size());
    if (repeats > 0) {
      base::tell(*context_, Severity::kWarning,
                 fmt::format("{}: ignored {} of a word that was already there", stream_.name(),
                             base::count_of(repeats, "repeat")));
    }
    return table;
  }

 private:
  void read_header() {
    const std::string name = stream_.name();
    if (const auto units = text::detect_code_units(stream_.peek(16).substr(0, 16));
        units != text::CodeUnits::kBytes) {
      stream_ = io::ByteStream(name, text::narrow_utf16(std::move(stream_), units));
    }
    if (stream_.peek(3).starts_with(text::kUtf8Bom)) stream_.skip(text::kUtf8Bom.size());
    const std::string_view line = first_line(next_bytes());
    std::array<std::size_t, 2> shape{};
    if (!parse_numbers<std::size_t>(line, shape) || shape[0] == 0 || shape[1] == 0 ||
        shape[1] > kMaxColumns) {
      throw InputError(
          fmt::format("{} is not a word2vec vector file: its first line should give "
                      "the number of words and of dimensions, such as \"70000 100\"",
                      name));
    }
    stream_.skip(line.size());
    words_ = shape[0];
    dim_ = shape[1];
  }

  /// Floats soon hold a byte that is in no number.
  bool rows_are_text() {
    const std::string_view line = first_line(next_bytes());
    const std::string_view values = line.substr(std::min(line.size(), line.find_first_of(kBlanks)));
    std::vector<double> numbers(dim_);
    return parse_numbers<double>(values, numbers) ||
           (values.size() > 8 &&
            values.find_first_not_of("0123456789+-.,eE \t") == std::string::npos);
  }

  /// At least one row's worth, from the next byte that is not white space.
  std::string_view next_bytes() {
    const std::size_t row_bytes = kMaxWordBytes + (dim_ * kMaxValueBytes);
    while (true) {
      std::string_view bytes = stream_.peek(1);
      if (bytes.size() < row_bytes) bytes = stream_.peek(16 * row_bytes);
      const std::size_t blank = bytes.size() - trim_start(bytes, kBlanksAndLineEnds).size();
      if (blank == 0) return bytes;
      stream_.skip(blank);
    }
  }

  std::string_view take_text_row(std::span<double> numbers, std::span<float> values) {
    const std::string_view line = first_line(next_bytes());
    if (line.empty()) fail(kMissing);
    const std::string_view word = line.substr(0, line.find_first_of(kBlanks));
    // Read as doubles, since a value too small for a float is a zero and no error.
    if (!parse_numbers(line.substr(word.size()), numbers)) {
      fail(fmt::format("should be a word and {}", base::count_of(dim_, "number")));
    }
    std::ranges::transform(numbers, values.begin(), [](double x) { return static_cast<float>(x); });
    stream_.skip(line.size());
    return word;
  }

  std::string_view take_binary_row(std::span<float> values) {
    const std::string_view bytes = next_bytes();
    const std::string_view word = bytes.substr(0, bytes.find(' '));
    const std::size_t size = word.size() + 1 + values.size_bytes();
    if (size > bytes.size()) fail(kMissing);
    std::ranges::copy(bytes.substr(word.size() + 1, values.size_bytes()),
                      base::writable_bytes_of(values).begin());
    stream_.skip(size);
    return word;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(fmt::format(
        "{}: row {} of {} {}; the file is damaged, so copy or write it again", stream_.name(),
        base::format_count(row_ + 1), base::format_count(words_), problem));
  }

  static constexpr std::string_view kMissing = "is missing or cut short";

  io::ByteStream stream_;
  const Context* context_;
  std::size_t words_ = 0;
  std::size_t dim_ = 0;
  std::size_t row_ = 0;
};

}  // namespace

Table read_word2vec(io::ByteStream stream, const Context& context) {
  return Reader(std::move(stream), context).read();
}

}  // namespace wordwarp::vectors
