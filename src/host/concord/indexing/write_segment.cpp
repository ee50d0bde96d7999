#include "concord/indexing/write_segment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <mutex>

#include "base/bytes.hpp"
#include "concord/index/postings.hpp"
#include "concord/indexing/form_layers.hpp"
#include "concord/indexing/join_table.hpp"
#include "concord/indexing/name_pattern.hpp"
#include "concord/indexing/write_dictionary.hpp"
#include "concord/indexing/write_postings.hpp"
#include "corpus/vocabulary.hpp"
#include "io/decompress.hpp"
#include "text/encoding/decode.hpp"
#include "text/tokens/tokenizer.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

std::optional<text::MetadataTable> read_named_table(const IndexOptions& options,
                                                    const Context& context) {
  if (options.metadata.empty()) return std::nullopt;
  text::ReadingLog log(context);
  auto table = text::MetadataTable::read(
      text::open_text_file(options.metadata, options.text.encoding, log), log);
  log.tell_user();
  return table;
}

/// A context that also keeps its warnings, which the cache repeats whenever it serves the index.
Context keeping_warnings(const Context& context, std::vector<std::string>& warnings) {
  constexpr std::size_t kMostWarnings = 50;
  Context own = context;
  own.on_message = [&, mutex = std::make_shared<std::mutex>()](Severity severity,
                                                               std::string_view message) {
    tell(context, severity, message);
    const std::scoped_lock lock(*mutex);
    if (severity == Severity::kWarning && warnings.size() < kMostWarnings &&
        std::ranges::count(warnings, message) == 0)
      warnings.push_back(printable(message));
  };
  return own;
}

void warn_of_repeats(const base::WordList& names, const IndexData& old, const Context& context) {
  base::WordTable added;
  for (std::size_t i = 0; i < names.size(); ++i) added.intern(names[i]);
  for (std::uint64_t number = 0; number < old.documents(); ++number) {
    if (!added.find(old.name({number}))) continue;
    tell(context, Severity::kWarning,
         fmt::format("the index had a document named {} already, and now has both",
                     old.name({number})));
    return;
  }
}

void write_documents(const Dictionary& dictionary, SegmentWriter& out) {
  std::vector<std::uint64_t> starts = dictionary.document_starts;
  for (std::uint64_t& start : starts) start += out.first_token();
  const std::uint64_t first = out.write_list("names", dictionary.names);
  out.write_bytes("documents", first * sizeof(std::uint64_t), base::bytes_of(starts));
  out.write_list("preambles", dictionary.preambles);
  dictionary.fields.write("fields.", out.schema.fields, out);
}

void note_settings(const TextOptions& options, Schema& schema) {
  schema.tokenizer_version = options.tokenizer_version;
  schema.locale = options.locale;
  if (!options.document_tag.empty()) schema.document_tag = options.document_tag;
  schema.tokenization = options.tokenization;
  schema.lowercase = options.lowercase;
  schema.keep_hyphens = options.keep_hyphens;
  schema.zero_digits = options.zero_digits;
  schema.sentences = options.sentences;
}

/// One model's tags must never pass for another's, or for a file's own.
void note_tagger(const tagger::Tagging* tagging, SegmentWriter& out) {
  const std::string digest = tagging != nullptr ? tagging->model().digest : "";
  if (out.old() != nullptr && digest != out.schema.tagger_digest) {
    const std::string& source = out.schema.tagger_source;
    throw UsageError(
        out.old()->file().path() +
        (source.empty()
             ? " was made with no tagger, and new text must be read alike; leave out --tagger"
             : " was tagged by a model trained on " + printable(source) +
                   "; give that same one with --tagger"));
  }
  out.schema.tagger_digest = digest;
  if (tagging != nullptr) out.schema.tagger_source = tagging->model().source;
}

}  // namespace

void write_segment(std::span<const std::string> paths, std::vector<io::FilePart> files,
                   const IndexOptions& options, std::size_t chunk_bytes, const Context& given,
                   SegmentWriter& out) {
  const Context context =
      out.schema.sources.files > 0 ? keeping_warnings(given, out.schema.warnings) : given;
  // A third of the budget each: the forms of the tokens, their other layers and then the postings,
  // and room for the dictionary.
  const std::uint64_t share = options.memory_bytes / 3;
  std::optional<NamePattern> names;
  if (!options.name_pattern.empty()) names.emplace(options.name_pattern);
  const std::optional<text::MetadataTable> named_table = read_named_table(options, context);
  std::erase_if(files, [&](const io::FilePart& file) {
    std::error_code error;
    return !options.metadata.empty() &&
           std::filesystem::equivalent(file.path, options.metadata, error);
  });
  auto tagging = tagger::Tagging::of(options.text, options.placement, context);
  note_tagger(tagging.get(), out);
  text::ChunkReader reader(files, {options.text}, context, chunk_bytes);

  io::Spool forms(share, context.temp_directory);
  Annotations annotations(share, context);
  io::ContainerWriter& tokens = out.continue_section("tokens");
  std::vector<std::uint32_t> shifted;
  Dictionary dictionary =
      read_forms(reader, tagging.get(), options, context, annotations,
                 [&](std::span<const std::uint32_t> ids) {
                   forms.append(base::bytes_of(ids));
                   if (const std::uint32_t first = out.first_form(); first > 0) {
                     shifted.assign(ids.begin(), ids.end());
                     for (std::uint32_t& id : shifted) id += first;
                     ids = shifted;
                   }
                   tokens.append(base::bytes_of(ids));
                 });
  if (forms.size() == 0) corpus::throw_no_words(paths);
  tokens.end_section();
  tagging.reset();

  FormLayers layers;
  const std::size_t types =
      write_dictionary(dictionary, [&] { layers.build(dictionary, options.text); }, context, out);
  if (names) names->apply(dictionary, out.old() == nullptr, context);
  for (const text::MetadataTable& table : reader.tables())
    join_table(table, dictionary, out.old(), context);
  if (named_table) join_table(*named_table, dictionary, out.old(), context);
  if (out.old() != nullptr) warn_of_repeats(dictionary.names, *out.old(), context);

  // The dictionaries of a small annotated corpus would be larger than its tokens.
  out.compress(layers.has_given_tokens());
  write_documents(dictionary, out);
  layers.write_and_free(out);
  annotations.write_and_free(out);
  out.compress(false);

  const std::uint64_t block_tokens = std::clamp<std::uint64_t>(
      share / thread_count(context) / BlockEncoder::kBytesPerToken, 64, BlockEncoder::kMostTokens);
  const SentenceHints hints(dictionary, options.text, context);
  write_postings(forms, dictionary, types, hints, block_tokens, context, out);
  note_settings(options.text, out.schema);
  out.schema.sources.tables = reader.tables().size();
  out.finish();
}

}  // namespace wordwarp::concord
