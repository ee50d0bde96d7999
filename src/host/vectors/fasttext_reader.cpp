#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "vectors/fasttext_format.hpp"
#include "vectors/load_errors.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::vectors {
namespace {

using fasttext::Settings;

bool is_plausible(const Settings& settings) {
  const auto within = [](std::int32_t value, std::int32_t least, std::int32_t most) {
    return value >= least && value <= most;
  };
  return within(settings.dim, 1, 65'536) && within(settings.loss, 1, 4) &&
         within(settings.model, 1, 3) && settings.buckets >= 0 &&
         within(settings.shortest, 0, 1024) && within(settings.longest, 0, 1024);
}

bool has_magic(std::string_view start) {
  return start.starts_with(base::bytes_of(std::array{fasttext::kMagic}));
}

class FasttextReader {
 public:
  FasttextReader(io::ByteStream stream, const Context& context)
      : stream_(std::move(stream)), context_(&context) {}

  Table read(bool keeps_output) {
    read_settings();
    Table table;
    read_dictionary(table);
    read_input(table);
    read_output(table, keeps_output);
    return table;
  }

 private:
  std::string_view take_bytes(std::size_t size) {
    constexpr std::size_t kReadAhead = std::size_t{1} << 18;
    std::string_view bytes = stream_.peek(1);
    if (bytes.size() < size) bytes = stream_.peek(size + kReadAhead);
    if (bytes.size() < size) fail("is missing or cut short");
    stream_.skip(size);
    return bytes.substr(0, size);
  }

  template <typename Value>
  Value take() {
    Value value;
    std::memcpy(&value, take_bytes(sizeof value).data(), sizeof value);
    return value;
  }

  void read_settings() {
    part_ = "the header";
    is_oldest_ = !has_magic(stream_.peek(4));
    if (const auto version = is_oldest_ ? 0 : take<std::array<std::int32_t, 2>>()[1];
        version > fasttext::kVersion) {
      throw InputError(fmt::format(
          "{} is in fastText's format {}, and this program reads up to {}; use its .vec file",
          stream_.name(), version, fasttext::kVersion));
    }
    settings_ = take<Settings>();
    if (!is_plausible(settings_)) fail("holds impossible settings");
    if (settings_.model == fasttext::kClassifier) {
      throw ClassifierError(
          fmt::format("{} is a fastText classifier, whose rows were trained to tell labels apart "
                      "and not as word vectors; use a model from `fasttext skipgram` or `cbow`",
                      stream_.name()));
    }
  }

  void read_dictionary(Table& table) {
    constexpr std::size_t kMaxWordBytes = 8192;
    const auto [entries, words, labels] = take<std::array<std::int32_t, 3>>();
    table.origin = {
        .tokens = take<std::uint64_t>(),
        .cbow = settings_.model == fasttext::kCbow,
        .window = settings_.window,
        .negative = settings_.loss == fasttext::kHierarchicalSoftmax ? 0 : settings_.negative,
        .epochs = settings_.epochs,
        .sample = settings_.sample,
        .min_count = settings_.min_count,
        .unused_negative = settings_.negative};
    if (words < 1 || entries < words || labels != entries - words) fail("miscounts the words");
    if (!is_oldest_ && take<std::int64_t>() >= 0)
      fail("says that the model is pruned, as only a classifier can be");
    part_ = "word";
    for (row_ = 0, rows_ = entries; row_ < rows_; ++row_) {
      const std::string_view ahead = stream_.peek(kMaxWordBytes);
      const std::size_t size = ahead.substr(0, kMaxWordBytes).find('\0');
      if (size == std::string_view::npos) fail("is missing or cut short");
      const bool is_word = row_ < static_cast<std::uint64_t>(words);
      if (is_word && table.words.intern(ahead.substr(0, size)) != row_)
        fail("repeats an earlier one");
      stream_.skip(size + 1);
      const auto count = take<std::uint64_t>();
      if (is_word) table.origin.counts.push_back(count);
      take<std::uint8_t>();
    }
  }

  /// Returns the number of rows.
  std::uint64_t read_shape(std::string_view matrix) {
    part_ = fmt::format("the {} matrix", matrix);
    rows_ = 0;
    if (!is_oldest_ && take<std::uint8_t>() != 0 && matrix == "input")
      fail("is quantised, as only a classifier's can be");
    const auto [rows, columns] = take<std::array<std::uint64_t, 2>>();
    if (columns != static_cast<std::uint64_t>(settings_.dim))
      fail("is not as wide as the header says");
    return rows;
  }

  /// Rows are added as they arrive, so that a false header cannot claim the memory.
  void read_input(Table& table) {
    const std::size_t words = table.words.size();
    if (read_shape("input") != words + settings_.buckets)
      fail("does not have a row for each word and bucket");
    Subwords subwords{
        {settings_.shortest, settings_.longest, static_cast<std::uint32_t>(settings_.buckets)},
        base::Matrix(0, settings_.dim)};
    std::uint32_t kept = 0;
    part_ = "input row";
    for (row_ = 0, rows_ = words + settings_.buckets; row_ < rows_; ++row_) {
      if (row_ % 4096 == 0) base::report_progress(*context_, {"loading", "rows", row_, rows_});
      if (kept == subwords.rows.rows())
        subwords.rows.resize_rows(std::min(rows_, (std::uint64_t{2} * kept) + 1));
      const std::span<float> values = subwords.rows.row(kept);
      std::ranges::copy(take_bytes(values.size_bytes()), base::writable_bytes_of(values).begin());
      int is_finite = 1;
      int is_zero = 1;
      for (const float value : values) {
        is_finite &= static_cast<int>(std::isfinite(value));
        is_zero &= static_cast<int>(value == 0);
      }
      if (is_finite == 0) fail("holds a value that is not a finite number");
      if (row_ < words) {
        subwords.word_rows.push_back(kept++);
      } else if (is_zero == 0) {
        subwords.bucket_rows.push_back({static_cast<std::uint32_t>(row_ - words), kept++});
      }
    }
    const bool has_ngrams = settings_.buckets > 0 && settings_.longest > 0;
    subwords.rows.resize_rows(has_ngrams ? kept : words);
    table.rows = has_ngrams ? subwords.compose_all(table.words.words(), *context_)
                            : std::move(subwords.rows);
    if (has_ngrams) table.subwords = std::move(subwords);
  }

  /// The output matrix is read through even if it is not kept, so that a cut file and a failed
  /// checksum are noticed.
  void read_output(Table& table, bool keeps) {
    const std::uint64_t rows = read_shape("output");
    if (keeps && rows != table.words.size()) fail("does not have a row for each word");
    const auto output =
        std::make_shared<Table>(Table{.rows = base::Matrix(keeps ? rows : 0, settings_.dim)});
    part_ = "output row";
    for (row_ = 0, rows_ = rows; row_ < rows_; ++row_) {
      const std::string_view bytes = take_bytes(settings_.dim * sizeof(float));
      if (keeps) std::ranges::copy(bytes, base::writable_bytes_of(output->rows.row(row_)).begin());
    }
    stream_.peek(1);
    if (keeps) table.origin.output = output;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    const std::string place =
        rows_ == 0 ? part_
                   : fmt::format("{} {} of {}", part_, format_count(row_ + 1), format_count(rows_));
    throw InputError(fmt::format("{}: {} {}; the file is damaged, so copy or write it again",
                                 stream_.name(), place, problem));
  }

  io::ByteStream stream_;
  const Context* context_;
  Settings settings_{};
  bool is_oldest_ = false;
  /// The part of the file and the row being read, for messages.
  std::string part_;
  std::uint64_t row_ = 0;
  std::uint64_t rows_ = 0;
};

}  // namespace

bool is_fasttext(std::string_view start) {
  if (has_magic(start)) return true;
  Settings settings{};
  if (start.size() < sizeof settings) return false;
  std::memcpy(&settings, start.data(), sizeof settings);
  return is_plausible(settings);
}

Table read_fasttext(io::ByteStream stream, const Context& context, bool keeps_output) {
  return FasttextReader(std::move(stream), context).read(keeps_output);
}

}  // namespace wordwarp::vectors
