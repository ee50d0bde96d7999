#include "text/encoding/utf8_or_1252.hpp"

#include <fmt/core.h>
#include <unicode/unistr.h>

#include <array>
#include <optional>
#include <string>

#include "text/encoding/block_decoder.hpp"
#include "text/encoding/encoding_evidence.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::text {
namespace {

constexpr std::uint64_t kHoldMemoryBytes = std::uint64_t{8} << 20;

std::string_view windows_1252_as_utf8(char byte) {
  static const std::array<std::string, 128> table = [] {
    std::array<std::string, 128> characters;
    for (std::size_t i = 0; i < characters.size(); ++i) {
      const auto high = static_cast<char>(0x80 + i);
      icu::UnicodeString(&high, 1, "windows-1252").toUTF8String(characters[i]);
    }
    return characters;
  }();
  return table[byte & 0x7F];
}

class Decoder final : public BlockDecoder {
 public:
  Decoder(io::ByteStream input, Presumption presumption, ReadingLog& log)
      : input_(std::move(input)), presumption_(presumption), log_(&log) {
    if (presumption != Presumption::kNone) verdict_ = Verdict::kUtf8;
  }

 private:
  std::optional<std::string_view> next_block() override {
    if (replay_) {
      const std::string_view block = take_block(*replay_);
      if (!block.empty()) return convert(block);
      replay_.reset();
    }
    const std::string_view block = take_block(input_);
    if (block.empty() && !held_) {
      finish();
      return std::nullopt;
    }
    const std::uint64_t bad_before = evidence_.bad_bytes();
    evidence_.add(block);
    if (verdict_ == Verdict::kUtf8 && evidence_.bad_bytes() == bad_before) return block;
    if (verdict_) return convert(block);
    if (evidence_.is_ascii()) return block;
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
    if (!held_) {
      held_ = std::make_shared<io::Spool>(kHoldMemoryBytes, log_->context().temp_directory);
    }
    held_->append(block);
    if (!block.empty() && !evidence_.is_strong()) return;
    verdict_ = evidence_.verdict();
    if (verdict_ == Verdict::kOther || verdict_ == Verdict::kMixed) refuse(*verdict_);
    replay_ = io::open_spooled(input_.name(), held_, 0, held_->size());
    held_.reset();
  }

  std::string_view convert(std::string_view block) {
    converted_.clear();
    for (std::size_t at = 0; at < block.size();) {
      const std::size_t high = skip_ascii(block, at);
      converted_ += block.substr(at, high - at);
      at = high;
      if (at == block.size()) break;
      if (verdict_ == Verdict::kWindows1252) {
        converted_ += windows_1252_as_utf8(block[at++]);
      } else {
        const bool valid = next_checked(block, at) >= 0;
        converted_ += valid ? block.substr(high, at - high) : kReplacementCharacter;
      }
    }
    return converted_;
  }

  void finish() const {
    if (!verdict_) return;
    const bool excused = presumption_ == Presumption::kForcedUtf8 ||
                         (presumption_ == Presumption::kUtf8 && evidence_.bad_bytes() <= 64);
    if (const Verdict whole = evidence_.verdict(); whole != verdict_ && !excused) refuse(whole);
    if (verdict_ == Verdict::kWindows1252) {
      log_->read_as_windows_1252(input_.name());
    } else {
      log_->replaced(input_.name(), evidence_.bad_bytes());
    }
  }

  [[noreturn]] void refuse(Verdict verdict) const {
    const std::string place = format_count(evidence_.first_bad_offset());
    if (verdict == Verdict::kOther) {
      const std::string guess = evidence_.guess_other();
      throw InputError(fmt::format(
          "{} seems not to be in UTF-8, UTF-16 or Windows-1252 (see byte {}); name its encoding "
          "with --encoding{}",
          input_.name(), place, guess.empty() ? "" : ", perhaps --encoding " + guess));
    }
    throw InputError(fmt::format(
        "{} mixes UTF-8 with another encoding ({}, the first at byte {}); give its parts as "
        "separate files, or give --encoding utf-8 to have those bytes replaced",
        input_.name(), count_of(evidence_.bad_bytes(), "bad byte"), place));
  }

  io::ByteStream input_;
  Presumption presumption_;
  ReadingLog* log_;
  EncodingEvidence evidence_;
  std::optional<Verdict> verdict_;
  std::shared_ptr<io::Spool> held_;
  std::optional<io::ByteStream> replay_;
  std::string converted_;
};

}  // namespace

std::unique_ptr<io::ByteSource> read_utf8_or_1252(io::ByteStream input, Presumption presumption,
                                                  ReadingLog& log) {
  return std::make_unique<Decoder>(std::move(input), presumption, log);
}

}  // namespace wordwarp::text
