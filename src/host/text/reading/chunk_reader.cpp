#include "text/reading/chunk_reader.hpp"

#include <algorithm>

#include "base/context.hpp"
#include "io/file_kinds.hpp"
#include "text/documents/detect.hpp"
#include "text/documents/pdf.hpp"
#include "text/encoding/decode.hpp"
#include "text/encoding/transcoder.hpp"

namespace wordwarp::text {
namespace {

/// Reads until the chunk holds `target` bytes; false if the file ended first.
bool fill(io::ByteStream& file, Chunk& chunk, std::size_t target) {
  chunk.buffer.resize(std::max(chunk.buffer.size(), target + Chunk::kPadding));
  while (chunk.size < target) {
    const std::size_t count = file.read({chunk.buffer.data() + chunk.size, target - chunk.size});
    if (count == 0) return false;
    chunk.size += count;
  }
  return true;
}

std::unique_ptr<FormatReader> open_structured(InputFormat format, io::ByteStream text,
                                              const FormatSetting& setting) {
  switch (format) {
    case InputFormat::kHtml:
      return open_html(std::move(text), setting);
    case InputFormat::kXml:
      return open_xml(std::move(text), setting);
    case InputFormat::kJsonLines:
      return open_json_lines(std::move(text), setting);
    case InputFormat::kCsv:
      return open_csv(std::move(text), setting);
    case InputFormat::kSubtitles:
      return open_subtitles(std::move(text), setting);
    case InputFormat::kConllu:
      return open_conllu(std::move(text), setting);
    case InputFormat::kVertical:
      return open_vertical(std::move(text), setting);
    default:
      return open_tagged(std::move(text), setting);
  }
}

}  // namespace

ChunkReader::ChunkReader(std::span<const io::FilePart> files, ReadingOptions options,
                         const Context& context, std::size_t chunk_bytes)
    : options_(std::move(options)),
      context_(&context),
      // A tagger spells out each distinct word once for a chunk, which a longer one repays.
      chunk_bytes_(options_.text.tagger.empty() ? chunk_bytes : 8 * chunk_bytes),
      inputs_(files, context),
      log_(context),
      sink_(options_) {
  if (!options_.text.encoding.empty()) canonical_encoding(options_.text.encoding);
}

bool ChunkReader::next(Chunk& chunk) {
  if (next_untold(chunk)) return true;
  log_.tell_user();
  return false;
}

bool ChunkReader::next_untold(Chunk& chunk) {
  while (!plain_ && !(structured_ && take_structured(chunk))) {
    std::optional<io::Input> input = inputs_.next();
    if (!input) return false;
    open(std::move(*input));
  }
  if (plain_) take_plain(*plain_, chunk);
  base::report_progress(*context_,
                        {"reading", "bytes", inputs_.bytes_read(), inputs_.total_bytes()});
  return true;
}

void ChunkReader::open(io::Input input) {
  const std::string name = input.stream.name();
  const FormatSetting setting{&options_.text, &sink_, &log_};
  sink_.start_file(name);
  const std::optional<std::uint64_t> part_offset = input.part_offset;
  const bool is_table = !input.named_directly && is_metadata_table(name);
  const bool is_in_folder = !input.named_directly && !part_offset;
  InputFormat format =
      part_offset ? InputFormat::kText : detect_binary_format(input.stream, options_.text);
  if (format == InputFormat::kDocx || format == InputFormat::kEpub) {
    structured_ = (format == InputFormat::kDocx ? open_docx : open_epub)(std::move(input), setting);
    return;
  }
  std::optional<io::ByteStream> text = format == InputFormat::kPdf
                                           ? read_pdf(std::move(input), log_)
                                           : decode(std::move(input), options_.text.encoding, log_);
  if (!text) return;
  if (is_table) {
    if (!options_.only_layer) tables_.push_back(MetadataTable::read(std::move(*text), log_));
    return;
  }
  if (is_in_folder && io::is_own_output(name, text->peek(kDetectionBytes))) {
    log_.add(
        {Severity::kNote, "left out ", ", which wordwarp wrote; name a file itself to read it"},
        name);
    return;
  }
  format = format == InputFormat::kAuto
               ? detect_format(name, text->peek(kDetectionBytes), options_.text)
               : InputFormat::kText;
  if (format != InputFormat::kText) {
    structured_ = open_structured(format, std::move(*text), setting);
    return;
  }
  sink_.check_layer();
  plain_ = std::move(text);
  starts_document_ = part_offset.value_or(0) == 0;
}

void ChunkReader::take_plain(io::ByteStream& file, Chunk& chunk) {
  chunk.assign(carried_);
  if (std::exchange(starts_document_, false)) chunk.documents.push_back({0, file.name()});
  std::size_t cut = 0;
  for (std::size_t target = chunk.size + chunk_bytes_; cut == 0; target *= 2) {
    if (!fill(file, chunk, target)) {
      cut = chunk.size;
      plain_.reset();
      break;
    }
    cut = find_cut(chunk.text(), options_.text);
    if (cut == 0) check_uncut_size(file.name(), target);
  }
  carried_ = chunk.text().substr(cut);
  chunk.size = cut;
}

bool ChunkReader::take_structured(Chunk& chunk) {
  for (std::size_t target = chunk_bytes_; !sink_.take(target, chunk);) {
    if (sink_.size() >= target) target *= 2;
    base::throw_if_cancelled(*context_);
    if (structured_->read_some()) continue;
    structured_.reset();
    sink_.check_layer();
    return sink_.take_rest(chunk);
  }
  return true;
}

}  // namespace wordwarp::text
