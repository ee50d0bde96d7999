#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "text/reading/chunk.hpp"

namespace wordwarp::text {

struct ReadingOptions {
  TextOptions text;
  /// For training: this layer's values stand as the text, and no labels are kept.
  std::optional<Layer> only_layer;
};

/// What stands between two fragments of text. Of several in a row, the widest counts.
enum class Gap : std::uint8_t { kNone, kSpace, kLine, kParagraph };

/// Takes what a format's reader finds, and hands it on as chunks.
class DocumentSink {
 public:
  explicit DocumentSink(const ReadingOptions& options);

  void start_file(const std::string& name);
  /// Starts a document that is named after the file. It is recorded only when its first text comes.
  void start_document(Metadata metadata = {});
  /// Starts one of several documents in a file. Its name also has its `id` field, or else its
  /// number.
  void start_record(Metadata metadata);

  /// An end with no start is passed over, and what is open when the file ends is closed.
  void start_region(std::string_view name, const Metadata& attributes = {});
  void end_region(std::string_view name);

  void add_gap(Gap gap) { gap_ = std::max(gap_, gap); }
  /// Joins the last text to the next: a `Gap::kSpace` between them is dropped.
  void glue() { is_glued_ = true; }
  void add_text(std::string_view text);
  /// For markup, in which any run of spaces and line ends is one space.
  void add_flowing_text(std::string_view text);
  /// The number of the layer with that name, in any letter case.
  LayerId layer(std::string_view name);
  /// Adds a token that the file marks out. If `words` has several words, the token is a
  /// contraction.
  void add_words(std::string_view surface, const Labels& words, SentenceMark mark);

  /// The bytes of text that wait, plus an eighth of the metadata, of which a table may have far
  /// more.
  [[nodiscard]] std::size_t size() const { return text_.size() + (metadata_bytes_ / 8); }
  /// Moves waiting text into the chunk. Returns false if there are fewer than `least_bytes`, or no
  /// place to cut them.
  bool take(std::size_t least_bytes, Chunk& chunk);
  /// Moves all that is left into the chunk, at the file's end. Returns false if nothing is left.
  bool take_rest(Chunk& chunk);
  /// Throws if the file had no value of the layer that is to stand as the text.
  void check_layer() const;

 private:
  void settle_gap();
  void add_value(const Labels& words, std::size_t first, Layer layer);
  bool take_whole_sentences(Chunk& chunk);
  void move_out(std::size_t cut, Chunk& chunk);

  const ReadingOptions* options_;
  std::string file_;
  std::uint64_t records_ = 0;
  bool file_has_text_ = false;
  bool file_has_layer_ = false;
  std::optional<DocumentStart> waiting_;
  Gap gap_ = Gap::kNone;
  bool is_glued_ = false;
  base::WordTable layers_;
  /// How many regions of each name are open.
  std::map<std::string, std::size_t, std::less<>> open_regions_;

  std::string text_;
  std::vector<DocumentStart> documents_;
  std::size_t metadata_bytes_ = 0;
  std::vector<GivenToken> given_;
  Labels labels_;
  std::vector<RegionEdge> edges_;
};

/// Rewrites a chunk of given tokens as if it had been read with the options' `only_layer`.
void keep_only_layer(const ReadingOptions& options, Chunk& chunk);

}  // namespace wordwarp::text
