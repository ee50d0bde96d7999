#include "text/encoding/utf16.hpp"

#include <unicode/utf16.h>

#include <algorithm>
#include <string>

#include "text/encoding/block_decoder.hpp"
#include "text/unicode.hpp"

namespace wordwarp::text {
namespace {

constexpr std::string_view kLittleBom = "\xFF\xFE";
constexpr std::string_view kBigBom = "\xFE\xFF";
/// How much must follow a BOM in mid-stream for it to be judged.
constexpr std::size_t kLookahead = 512;

char32_t unit_at(std::string_view bytes, std::size_t at, CodeUnits units) {
  const auto first = static_cast<unsigned char>(bytes[at]);
  const auto second = static_cast<unsigned char>(bytes[at + 1]);
  return units == CodeUnits::kUtf16Little ? (second << 8) | first : (first << 8) | second;
}

/// How many units are printable ASCII or line ends, or 0 if the whole is not plausible text.
std::size_t ascii_units(std::string_view bytes, CodeUnits units) {
  std::size_t ascii = 0;
  std::size_t strange = 0;
  char32_t previous = 0;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const char32_t unit = unit_at(bytes, at, units);
    const bool control = unit < ' ' && (unit < '\t' || unit > '\r');
    ascii += unit < 0x7F && !control ? 1 : 0;
    strange += control || U16_IS_TRAIL(unit) != U16_IS_LEAD(previous) ? 1 : 0;
    previous = unit;
  }
  return strange * 1000 <= bytes.size() ? ascii : 0;
}

/// Two stray bytes in UTF-8 can look like a BOM; text in UTF-16 soon has a zero byte.
CodeUnits units_after_bom(std::string_view bytes) {
  const bool little = bytes.starts_with(kLittleBom);
  if (!little && !bytes.starts_with(kBigBom)) return CodeUnits::kBytes;
  const CodeUnits units = little ? CodeUnits::kUtf16Little : CodeUnits::kUtf16Big;
  return ascii_units(bytes.substr(0, kLookahead), units) > 0 ? units : CodeUnits::kBytes;
}

class Narrower final : public BlockDecoder {
 public:
  Narrower(io::ByteStream input, CodeUnits units) : input_(std::move(input)), units_(units) {}

 private:
  std::optional<std::string_view> next_block() override {
    const std::string_view bytes = input_.peek(kBlockBytes);
    if (bytes.empty()) return std::nullopt;
    const std::size_t limit = bytes.size() < kBlockBytes ? bytes.size() : bytes.size() - kLookahead;
    return units_ == CodeUnits::kBytes ? pass_bytes(bytes, limit) : narrow(bytes, limit);
  }

  std::string_view pass_bytes(std::string_view bytes, std::size_t limit) {
    if (const std::size_t bom = find_utf16_bom(bytes); bom < limit) {
      units_ = units_after_bom(bytes.substr(bom));
      limit = bom;
    }
    input_.skip(limit);
    return bytes.substr(0, limit);
  }

  std::string_view narrow(std::string_view bytes, std::size_t limit) {
    narrowed_.clear();
    std::size_t at = 0;
    for (; at < limit && units_ != CodeUnits::kBytes; at += 2) {
      const char32_t unit = at + 1 < bytes.size() ? unit_at(bytes, at, units_) : kLoneSurrogate;
      if (unit < 0x80) {
        narrowed_ += static_cast<char>(unit);
      } else if (unit == 0xFFFE) {
        units_ = units_ == CodeUnits::kUtf16Big ? CodeUnits::kUtf16Little : CodeUnits::kUtf16Big;
        narrowed_ += kUtf8Bom;
      } else if (starts_utf8(bytes.substr(at))) {
        units_ = CodeUnits::kBytes;
        break;
      } else if (!U16_IS_SURROGATE(unit)) {
        append_code_point(narrowed_, unit);
      } else if (U16_IS_LEAD(unit) && at + 3 < bytes.size() &&
                 U16_IS_TRAIL(unit_at(bytes, at + 2, units_))) {
        at += 2;
        append_code_point(narrowed_, U16_GET_SUPPLEMENTARY(unit, unit_at(bytes, at, units_)));
      } else {
        narrowed_ += '\xFF';
      }
    }
    input_.skip(std::min(at, bytes.size()));
    return narrowed_;
  }

  /// The bytes of UTF-8's BOM could also be two rare Korean syllables, so what follows must agree.
  static bool starts_utf8(std::string_view bytes) {
    if (!bytes.starts_with(kUtf8Bom)) return false;
    const std::size_t end = std::min<std::size_t>(bytes.size(), 16);
    for (std::size_t at = 0; at < end;) {
      if (next_checked(bytes, at) <= 0) return false;
    }
    return true;
  }

  static constexpr char32_t kLoneSurrogate = 0xDC00;

  io::ByteStream input_;
  CodeUnits units_;
  std::string narrowed_;
};

}  // namespace

std::size_t find_utf16_bom(std::string_view bytes) {
  // Both BOMs hold FE, which UTF-8 never does.
  for (std::size_t at = bytes.find('\xFE'); at < bytes.size(); at = bytes.find('\xFE', at + 1)) {
    const std::size_t start = at > 0 && bytes[at - 1] == '\xFF' ? at - 1 : at;
    if (units_after_bom(bytes.substr(start)) != CodeUnits::kBytes) return start;
  }
  return bytes.size();
}

CodeUnits detect_code_units(std::string_view head) {
  if (head.starts_with(kLittleBom)) return CodeUnits::kUtf16Little;
  if (head.starts_with(kBigBom)) return CodeUnits::kUtf16Big;
  head = head.substr(0, find_utf16_bom(head));
  const std::size_t little = ascii_units(head, CodeUnits::kUtf16Little);
  const std::size_t big = ascii_units(head, CodeUnits::kUtf16Big);
  const std::size_t most = std::max(little, big);
  // Zeros in 8-bit text fall on odd and even places alike.
  const bool mostly_ascii = most >= 2 && most * 4 > head.size();
  const bool one_sided = most >= 4 && most * 1000 > head.size() && std::min(little, big) * 4 < most;
  if (!mostly_ascii && !one_sided) return CodeUnits::kBytes;
  return little > big ? CodeUnits::kUtf16Little : CodeUnits::kUtf16Big;
}

io::ByteStream narrow_utf16(io::ByteStream input, CodeUnits first_units) {
  const std::string name = input.name();
  return {name, std::make_unique<Narrower>(std::move(input), first_units)};
}

}  // namespace wordwarp::text
