#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "concord/indexing/form_reader.hpp"
#include "concord/indexing/name_pattern.hpp"
#include "concord/indexing/segment_writer.hpp"
#include "io/inputs.hpp"
#include "wordwarp/index.hpp"

namespace wordwarp::concord {

/// One segment on its way from the files into an index.
class SegmentDraft {
 public:
  /// With `keeps_warnings`, the warnings are stored in the index for the cache to repeat.
  /// `chunk_bytes` changes how the work is cut, and never what a search finds.
  SegmentDraft(std::vector<io::FilePart> files, const IndexOptions& options, bool keeps_warnings,
               std::size_t chunk_bytes, const Context& context);
  SegmentDraft(const SegmentDraft&) = delete;
  SegmentDraft& operator=(const SegmentDraft&) = delete;

  /// Reads the files. If `out` is not null, the tokens are written to it as they are read.
  void read(SegmentWriter* out);
  [[nodiscard]] std::uint64_t tokens() const { return forms_.size() / sizeof(std::uint32_t); }
  /// How many tables of metadata were among the files.
  [[nodiscard]] std::size_t tables() const { return tables_.size(); }

  /// The draft must have a token. Unless it `is_last`, later segments are still to come from the
  /// same request, and a row of metadata that fits no document here may fit one of theirs.
  void write(SegmentWriter& out, bool is_last);

 private:
  void note_tagger(SegmentWriter& out) const;
  void write_tokens(std::span<const std::uint32_t> forms, const SegmentWriter& out,
                    io::ContainerWriter& section);
  void copy_tokens(SegmentWriter& out);
  void add_metadata(const IndexData* old, bool is_last);

  std::vector<io::FilePart> files_;
  const IndexOptions* options_;
  std::size_t chunk_bytes_;
  std::vector<std::string> warnings_;
  Context context_;
  /// A third of the memory budget. One third is for the tokens' forms, one for their other layers
  /// and later the postings, and one for the dictionary.
  std::uint64_t share_;
  std::optional<NamePattern> names_;
  std::optional<text::MetadataTable> named_table_;
  std::vector<text::MetadataTable> tables_;
  std::string tagger_digest_;
  std::string tagger_source_;
  io::Spool forms_;
  Annotations annotations_;
  Dictionary dictionary_;
  std::vector<std::uint32_t> shifted_;
  bool has_written_tokens_ = false;
};

/// Reads the files and writes them as one segment. `paths` are those that the user named, for
/// messages.
void write_segment(std::span<const std::string> paths, std::vector<io::FilePart> files,
                   const IndexOptions& options, std::size_t chunk_bytes, const Context& context,
                   SegmentWriter& out);

}  // namespace wordwarp::concord
