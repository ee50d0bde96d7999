#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/word_list.hpp"
#include "text/annotated/labels.hpp"
#include "text/tokens/token.hpp"
#include "wordwarp/text_options.hpp"

namespace wordwarp::text {

/// Fields and their values. Of a repeated field the last counts.
using Metadata = std::vector<std::pair<std::string, std::string>>;

/// Roughly what the fields take in memory.
inline std::size_t bytes_in(const Metadata& fields) {
  std::size_t bytes = fields.size() * sizeof(Metadata::value_type);
  for (const auto& [name, value] : fields) bytes += name.size() + value.size();
  return bytes;
}

struct DocumentStart {
  std::size_t offset = 0;
  std::string name;
  Metadata metadata;
};

/// Where a region, such as a paragraph or a speaker's turn, starts or ends. An end belongs to the
/// latest start of its name, and every start has an end within its file.
struct RegionEdge {
  std::size_t offset = 0;
  std::string name;
  bool is_start = false;
  Metadata attributes;
};

/// What a file says of a token's place in its sentence.
enum class SentenceMark : char { kUnknown = '?', kStarts = 's', kContinues = 'c' };

/// A token that the file itself marks out, as CoNLL-U does. The words of a contraction are written
/// as one: the first word's range covers that text, and the others are empty ranges at its end.
struct GivenToken {
  Token token;
  SentenceMark mark;
  bool starts_contraction;
  /// Where the token's labels start in `Chunk::labels`. Tokens with the same labels may share them.
  std::uint32_t first_label;
};

/// Valid UTF-8, cut where no token or blank line is split. It can be tokenised with no knowledge of
/// its neighbours.
struct Chunk {
  /// Bytes that may be read past the end of `text()`, for the sake of wide loads.
  static constexpr std::size_t kPadding = 64;

  Chunk() = default;
  explicit Chunk(std::string_view text) { assign(text); }

  /// Replaces the text, and clears the documents, given tokens and regions.
  void assign(std::string_view text) {
    buffer.resize(std::max(buffer.size(), text.size() + kPadding));
    size = text.copy(buffer.data(), text.size());
    documents.clear();
    given.clear();
    labels.clear();
    edges.clear();
    is_all_given = false;
  }

  [[nodiscard]] std::string_view text() const { return {buffer.data(), size}; }
  [[nodiscard]] bool starts_document() const {
    return !documents.empty() && documents[0].offset == 0;
  }
  [[nodiscard]] std::optional<LayerId> find_layer(std::string_view name) const;

  std::vector<char> buffer;
  std::size_t size = 0;
  /// The documents that start in this chunk. A blank line stands before any but a file's first.
  std::vector<DocumentStart> documents;
  std::vector<GivenToken> given;
  Labels labels;
  /// The layers' names by `LayerId`, if there are labels.
  base::WordList layer_names;
  std::vector<RegionEdge> edges;
  /// Whether the text has no token but the given ones.
  bool is_all_given = false;
};

/// Returns where to end a chunk: the last place just after a token, so that a run of separators
/// stays whole, or 0 if there is none. For a tagger it is the end of a paragraph or a sentence, if
/// one is near.
std::size_t find_cut(std::string_view text, const TextOptions& options);

/// Throws if that much text without a cut is more than a chunk may hold.
void check_uncut_size(const std::string& file, std::size_t bytes);

}  // namespace wordwarp::text
