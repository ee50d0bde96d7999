#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// CQL and filters as they were typed, before any corpus is looked at.
#include "text/query_text.hpp"

namespace wordwarp::concord {

/// No match that could be longer is followed further.
inline constexpr std::size_t kMaxMatchTokens = 1000;

using text::QueryText;

struct Comparison {
  enum class Relation : std::uint8_t { kMatches, kLess, kAtMost, kGreater, kAtLeast };

  std::string field;
  Relation relation = Relation::kMatches;
  std::string pattern;
  bool ignore_case = false;
  bool ignore_accents = false;
  bool is_literal = false;
  std::size_t field_offset = 0;
  std::size_t pattern_offset = 0;
  /// Case is ignored as in Turkish.
  bool has_dotless_i = false;
};

/// On a token or a region. `kAll` with no parts always holds.
struct Condition {
  enum class Kind : std::uint8_t { kAll, kAny, kNot, kComparison };

  Kind kind = Kind::kAll;
  std::vector<Condition> parts;
  Comparison comparison;
};

/// Such as `<p>`, `</u>` or `<u who="A">`, or what follows `within`.
struct Tag {
  std::string name;
  std::size_t offset = 0;
  Condition attributes;
  bool is_end = false;

  [[nodiscard]] bool has_attributes() const {
    return attributes.kind != Condition::Kind::kAll || !attributes.parts.empty();
  }
};

/// A regular expression over tokens.
struct Node {
  enum class Kind : std::uint8_t {
    kToken,
    kSentenceEdge,
    kRegionEdge,
    /// Holds anywhere but inside a contraction.
    kWordEdge,
    kSequence,
    kChoice,
    kRepeat,
    /// Any path of tokens from place 0 to `most`. Each part leads from its `least` to its `most`.
    kPaths,
  };
  static constexpr std::size_t kUnbounded = SIZE_MAX;

  Kind kind = Kind::kSequence;
  std::vector<Node> parts;
  /// For a token: the number of its condition. For a region's edge: that of its tag.
  std::size_t test = 0;
  std::size_t least = 0;
  std::size_t most = 0;

  static Node token(std::size_t test) { return {.kind = Kind::kToken, .test = test}; }
};

struct ParsedQuery {
  Node root;
  std::vector<Condition> tests;
  std::vector<Tag> edges;
  std::vector<Tag> within;
  /// What follows `::`.
  Condition filter;
};

ParsedQuery parse_query(const QueryText& query);
Condition parse_filter(const QueryText& filter);

}  // namespace wordwarp::concord
