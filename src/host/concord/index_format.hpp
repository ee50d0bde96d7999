#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "io/container.hpp"

/// What an index holds; docs/formats.md describes it. A *form* is a token with all that follows it
/// up to the next token, so the text is its forms end to end. A *type* is a case-folded word, and
/// its id is its rank in the root collation.
namespace wordwarp::concord {

inline constexpr io::FileKind kIndexKind{1, 1, "an index", "make one with `gpu_concord index`"};

/// A list of strings takes two sections: 64-bit offsets, then text.
enum Section : std::uint8_t {
  kFormOfToken,
  kFormRecords,
  kLongFormText,
  kTypeOfForm,
  kTypeOffsets,
  kTypeText,
  kTypeSlots,
  kDocumentStarts,
  kNameOffsets,
  kNameText,
  kPreambleOffsets,
  kPreambleText,
  kFieldOffsets,
  kFieldText,
  kValueOffsets,
  kValueText,
  kEntryOffsets,
  kEntries,
  /// Three for each `Attribute`: each form's value, then the list of values. The first is
  /// empty if no form has one.
  kAttributes,
  kSegmentBytes = kAttributes + 12,
  kSegmentOffsets,
  kSentenceBits,
  kSettings,
  kSectionCount,
};

/// The layers, with their case, and then what a contraction's first word is written as.
enum Attribute : std::uint8_t { kWordValue, kLemmaValue, kPosValue, kContraction, kAttributeCount };

/// A document's value for one field of its metadata.
struct FieldEntry {
  std::uint32_t field;
  std::uint32_t value;
};

/// What the name of a field is made of.
constexpr bool is_name_byte(char byte) {
  return static_cast<unsigned char>(byte) >= 0x80 || byte == '_' || byte == '.' || byte == '-' ||
         (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

enum Setting : std::uint8_t {
  kSegmentTokens,
  kTokenizerVersion,
  kTokenization,
  kLowercase,
  kKeepHyphens,
  kZeroDigits,
  kSourceFingerprint,
  kHasGivenTokens,
  kSettingCount,
};

/// A short form with no control character lies in its record, so that printing it is one 16-byte
/// copy. For any other, `bytes` are its 64-bit offset and 32-bit size in `kLongFormText`, and its
/// token's 16-bit size.
struct FormRecord {
  static constexpr std::uint8_t kLong = 0xFF;

  std::array<char, 14> bytes;
  std::uint8_t token_size;
  std::uint8_t size;

  [[nodiscard]] bool is_short() const { return size <= bytes.size() && token_size <= size; }
};
static_assert(sizeof(FormRecord) == 16);

inline constexpr std::uint32_t kFreeSlot = 0xFFFFFFFF;

}  // namespace wordwarp::concord
