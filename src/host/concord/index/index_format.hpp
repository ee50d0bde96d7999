#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/container_format.hpp"

/// What an index holds; docs/formats.md describes it. A *form* is a token with all that follows it
/// up to the next token, so the text is its forms end to end. A *type* is a case-folded word.
///
/// An index is a list of segments, each of which is one volume of the container. A segment
/// continues the sections of those before it and never renumbers anything, so a reader sees every
/// section as one flat array.
namespace wordwarp::concord {

/// Version 1 had these sections and no others.
inline constexpr std::array<std::string_view, 34> kFirstSections{"tokens",
                                                                 "forms",
                                                                 "forms.text",
                                                                 "forms.types",
                                                                 "types.starts",
                                                                 "types.text",
                                                                 "types.slots",
                                                                 "documents",
                                                                 "names.starts",
                                                                 "names.text",
                                                                 "preambles.starts",
                                                                 "preambles.text",
                                                                 "fields.names.starts",
                                                                 "fields.names.text",
                                                                 "fields.values.starts",
                                                                 "fields.values.text",
                                                                 "fields.starts",
                                                                 "fields.pairs",
                                                                 "layer:word:ids",
                                                                 "layer:word:values.starts",
                                                                 "layer:word:values.text",
                                                                 "layer:lemma:ids",
                                                                 "layer:lemma:values.starts",
                                                                 "layer:lemma:values.text",
                                                                 "layer:pos:ids",
                                                                 "layer:pos:values.starts",
                                                                 "layer:pos:values.text",
                                                                 "contractions:ids",
                                                                 "contractions:values.starts",
                                                                 "contractions:values.text",
                                                                 "postings.text",
                                                                 "postings.starts",
                                                                 "sentences",
                                                                 "settings"};

inline constexpr io::FileKind kIndexKind{1, 2, "an index", "make one with `gpu_concord index`",
                                         kFirstSections};

/// The prefixes of the section names of a layer, and of the regions of one name and depth.
inline std::string layer_prefix(std::string_view layer) {
  return "layer:" + std::string(layer) + ":";
}
inline std::string region_prefix(std::string_view name, std::size_t depth) {
  return "region:" + std::string(name) + ":" + std::to_string(depth) + ":";
}
/// These sections are laid out like a layer's. They give the first word of a contraction the whole
/// contraction's spelling.
inline constexpr std::string_view kContractionsPrefix = "contractions:";

/// A short form with no control character lies in its record, so that printing it is one 16-byte
/// copy. For any other, `bytes` are its 64-bit offset and 32-bit size in "forms.text", and its
/// token's 16-bit size.
struct FormRecord {
  static constexpr std::uint8_t kLong = 0xFF;

  std::array<char, 14> bytes;
  std::uint8_t token_size;
  std::uint8_t size;

  [[nodiscard]] bool is_short() const { return size <= bytes.size() && token_size <= size; }
};
static_assert(sizeof(FormRecord) == 16);

}  // namespace wordwarp::concord
