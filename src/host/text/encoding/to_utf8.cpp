#include "text/encoding/to_utf8.hpp"

#include <fmt/format.h>

#include <optional>

#include "text/documents/lines.hpp"
#include "text/encoding/block_decoder.hpp"
#include "text/encoding/detect_encoding.hpp"
#include "text/encoding/transcoder.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::text {
namespace {

/// How a file fares as UTF-8.
struct Utf8Counts {
  std::uint64_t bytes = 0;
  /// The number of valid sequences of several bytes.
  std::uint64_t sequences = 0;
  std::uint64_t bad_bytes = 0;
  std::uint64_t first_bad_offset = 0;

  void add(std::string_view block) {
    for (std::size_t at = skip_ascii(block); at < block.size(); at = skip_ascii(block, at)) {
      const std::size_t start = at;
      if (next_checked(block, at) >= 0) {
        ++sequences;
        continue;
      }
      if (bad_bytes == 0) first_bad_offset = bytes + start;
      bad_bytes += at - start;
    }
    bytes += block.size();
  }

  /// An encoding of one byte to a character forms a valid sequence only by accident.
  [[nodiscard]] bool has_no_utf8() const { return 10 * sequences < bad_bytes; }
  [[nodiscard]] bool are_bad_bytes_rare() const { return 2000 * bad_bytes <= bytes; }
  [[nodiscard]] bool is_utf8() const {
    return !has_no_utf8() &&
           (are_bad_bytes_rare() || bad_bytes <= 8 || 10 * bad_bytes <= sequences);
  }
  [[nodiscard]] bool is_enough() const {
    return bad_bytes >= 8192 || (sequences >= 256 && 10 * bad_bytes <= sequences);
  }
};

class Decoder final : public BlockDecoder {
 public:
  Decoder(io::ByteStream input, std::string encoding, bool is_named, ReadingLog& log)
      : input_(std::move(input)), is_named_(is_named), log_(&log), encoding_(std::move(encoding)) {}

 private:
  std::optional<std::string_view> next_block() override {
    if (replay_) {
      const std::string_view block = take_block(*replay_);
      if (!block.empty()) return convert(block);
      replay_.reset();
    }
    if (has_finished_) return std::nullopt;
    const std::string_view block = take_block(input_);
    if (block.empty() && !held_) return finish();
    const std::uint64_t bad_before = counts_.bad_bytes;
    if (!is_named_ || encoding_ == "UTF-8") counts_.add(block);
    if (encoding_ == "UTF-8" && counts_.bad_bytes == bad_before && !transcoder_) return block;
    if (!encoding_.empty()) return convert(block);
    if (counts_.sequences == 0 && counts_.bad_bytes == 0) return block;
    hold(block);
    return std::string_view();
  }

  /// A block that cuts no UTF-8 sequence; empty at the end.
  static std::string_view take_block(io::ByteStream& stream) {
    std::string_view block = stream.peek(kBlockBytes);
    if (block.size() >= kBlockBytes) {
      std::size_t end = block.size() - 1;
      while (block.size() - end < 4 && is_continuation(block[end])) --end;
      block = block.substr(0, is_continuation(block[end]) ? block.size() : end);
    }
    stream.skip(block.size());
    return block;
  }

  void hold(std::string_view block) {
    constexpr std::uint64_t kMostBytesInMemory = std::uint64_t{8} << 20;
    constexpr std::size_t kSampleBytes = std::size_t{16} << 10;
    if (!held_)
      held_ = std::make_shared<io::Spool>(kMostBytesInMemory, log_->context().temp_directory);
    held_->append(block);
    // The sample is the words around the high bytes, which may be few and far between.
    for (std::size_t end = 0, at = 0; counts_.bad_bytes > 0 && sample_.size() < kSampleBytes &&
                                      (at = skip_ascii(block, end)) < block.size();) {
      const std::size_t begin = std::max(end, at - std::min<std::size_t>(at, 200));
      end = std::min(at + 200, block.size());
      sample_ += block.substr(begin, end - begin);
    }
    if (!block.empty() && !counts_.is_enough()) return;
    encoding_ = counts_.is_utf8() ? "UTF-8" : detect();
    replay_ = io::open_spooled(input_.name(), held_, 0, held_->size());
    held_.reset();
  }

  [[nodiscard]] std::string detect() const {
    const auto [name, confidence] = detect_encoding(sample_);
    if (counts_.are_bad_bytes_rare() && confidence < 25 && name != "windows-1252") return "UTF-8";
    if (!counts_.has_no_utf8() && !(has_several_bytes(name) && confidence > 10)) refuse_mixture();
    if (!name.empty()) return name;
    throw InputError(
        fmt::format("{} is not UTF-8 (see byte {}), and its encoding cannot be told; "
                    "name that with --encoding, such as --encoding macintosh",
                    input_.name(), format_count(counts_.first_bad_offset)));
  }

  static bool has_several_bytes(const std::string& encoding) {
    return is_among(encoding, " GB18030 Big5 Shift_JIS EUC-JP EUC-KR ");
  }

  std::string_view convert(std::string_view block) {
    if (encoding_ == "UTF-8" && counts_.bad_bytes == 0) return block;
    if (!transcoder_) transcoder_ = std::make_unique<Transcoder>(encoding_);
    return transcoder_->convert(block);
  }

  std::string_view finish() {
    has_finished_ = true;
    if (!is_named_ && encoding_ == "UTF-8") {
      const bool is_excused = has_bom_ && counts_.bad_bytes <= 64;
      if (!is_excused && !counts_.is_utf8() && !counts_.are_bad_bytes_rare()) refuse_mixture();
    } else if (!is_named_ && !encoding_.empty()) {
      if (!counts_.has_no_utf8() && !has_several_bytes(encoding_)) refuse_mixture();
      const std::string name = encoding_ == "windows-1252" ? "Windows-1252 (Latin-1)" : encoding_;
      log_->add({Severity::kNote, "read ",
                 fmt::format(" as {}; if that is wrong, give --encoding", name)},
                input_.name());
    }
    if (!transcoder_) return {};
    const std::string_view rest = transcoder_->convert({});
    log_->replaced(input_.name(), transcoder_->bad_bytes());
    return rest;
  }

  [[noreturn]] void refuse_mixture() const {
    throw InputError(fmt::format(
        "{} mixes UTF-8 with another encoding ({}, the first at byte {}); give its parts as "
        "separate files, or name one with --encoding; with utf-8 those bytes are replaced",
        input_.name(), count_of(counts_.bad_bytes, "bad byte"),
        format_count(counts_.first_bad_offset)));
  }

  io::ByteStream input_;
  bool is_named_;
  ReadingLog* log_;
  Utf8Counts counts_;
  std::string sample_;
  /// The encoding is empty until it is known.
  std::string encoding_;
  bool has_bom_ = !encoding_.empty();
  std::shared_ptr<io::Spool> held_;
  std::optional<io::ByteStream> replay_;
  std::unique_ptr<Transcoder> transcoder_;
  bool has_finished_ = false;
};

}  // namespace

io::ByteStream to_utf8(io::ByteStream input, const std::string& encoding, bool is_named,
                       ReadingLog& log) {
  const std::string name = input.name();
  return {name, std::make_unique<Decoder>(std::move(input), encoding, is_named, log)};
}

}  // namespace wordwarp::text
