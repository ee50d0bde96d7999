#include "concord/indexing/write_segment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <mutex>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "concord/index/postings.hpp"
#include "concord/indexing/form_layers.hpp"
#include "concord/indexing/join_table.hpp"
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

void keep_warning(const std::string& warning, std::vector<std::string>& warnings) {
  constexpr std::size_t kMostWarnings = 50;
  if (warnings.size() < kMostWarnings && std::ranges::count(warnings, warning) == 0)
    warnings.push_back(warning);
}

/// A context that also keeps its warnings, which the cache repeats whenever it serves the index.
Context keeping_warnings(const Context& context, std::vector<std::string>& warnings) {
  Context own = context;
  own.on_message = [&, mutex = std::make_shared<std::mutex>()](Severity severity,
                                                               std::string_view message) {
    tell(context, severity, message);
    const std::scoped_lock lock(*mutex);
    if (severity == Severity::kWarning) keep_warning(printable(message), warnings);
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

}  // namespace

SegmentDraft::SegmentDraft(std::vector<io::FilePart> files, const IndexOptions& options,
                           bool keeps_warnings, std::size_t chunk_bytes, const Context& context)
    : files_(std::move(files)),
      options_(&options),
      chunk_bytes_(chunk_bytes),
      context_(keeps_warnings ? keeping_warnings(context, warnings_) : context),
      share_(options.memory_bytes / 3),
      forms_(share_, context.temp_directory),
      annotations_(share_, context_) {
  if (!options.name_pattern.empty()) names_.emplace(options.name_pattern);
  named_table_ = read_named_table(options, context_);
  std::erase_if(files_, [&](const io::FilePart& file) {
    std::error_code error;
    return !options.metadata.empty() &&
           std::filesystem::equivalent(file.path, options.metadata, error);
  });
}

/// One model's tags must never pass for another's, or for a file's own.
void SegmentDraft::note_tagger(SegmentWriter& out) const {
  if (out.old() != nullptr && tagger_digest_ != out.schema.tagger_digest) {
    const std::string& source = out.schema.tagger_source;
    throw UsageError(
        out.old()->file().path() +
        (source.empty()
             ? " was made with no tagger, and new text must be read alike; leave out --tagger"
             : " was tagged by a model trained on " + printable(source) +
                   "; give that same one with --tagger"));
  }
  out.schema.tagger_digest = tagger_digest_;
  out.schema.tagger_source = tagger_source_;
}

void SegmentDraft::read(SegmentWriter* out) {
  const auto tagging = tagger::Tagging::of(options_->text, options_->placement, context_);
  if (tagging) {
    tagger_digest_ = tagging->model().digest;
    tagger_source_ = tagging->model().source;
  }
  if (out != nullptr) note_tagger(*out);
  text::ChunkReader reader(files_, {options_->text}, context_, chunk_bytes_);
  io::ContainerWriter* section = out != nullptr ? &out->continue_section("tokens") : nullptr;
  dictionary_ = read_forms(reader, tagging.get(), *options_, context_, annotations_,
                           [&](std::span<const std::uint32_t> ids) {
                             forms_.append(base::bytes_of(ids));
                             if (section != nullptr) write_tokens(ids, *out, *section);
                           });
  if (section != nullptr) section->end_section();
  has_written_tokens_ = section != nullptr;
  tables_ = reader.tables();
}

void SegmentDraft::write_tokens(std::span<const std::uint32_t> forms, const SegmentWriter& out,
                                io::ContainerWriter& section) {
  if (const std::uint32_t first = out.first_form(); first > 0) {
    shifted_.assign(forms.begin(), forms.end());
    for (std::uint32_t& id : shifted_) id += first;
    forms = shifted_;
  }
  section.append(base::bytes_of(forms));
}

void SegmentDraft::copy_tokens(SegmentWriter& out) {
  note_tagger(out);
  io::ContainerWriter& section = out.continue_section("tokens");
  std::vector<std::uint32_t> forms;
  for (std::uint64_t done = 0; done < tokens(); done += forms.size()) {
    base::throw_if_cancelled(context_);
    forms.resize(std::min<std::uint64_t>(tokens() - done, 1 << 18));
    forms_.read(done * sizeof(std::uint32_t), base::writable_bytes_of(forms));
    write_tokens(forms, out, section);
  }
  section.end_section();
}

void SegmentDraft::add_metadata(const IndexData* old, bool is_last) {
  if (names_) names_->apply(dictionary_, old == nullptr && is_last, context_);
  for (const text::MetadataTable& table : tables_)
    join_table(table, dictionary_, old, is_last, context_);
  if (named_table_) join_table(*named_table_, dictionary_, old, is_last, context_);
  if (old != nullptr) warn_of_repeats(dictionary_.names, *old, context_);
}

void SegmentDraft::write(SegmentWriter& out, bool is_last) {
  if (!has_written_tokens_) copy_tokens(out);
  const TextOptions& text = options_->text;
  FormLayers layers;
  const std::size_t types =
      write_dictionary(dictionary_, [&] { layers.build(dictionary_, text); }, context_, out);
  add_metadata(out.old(), is_last);

  // Uncompressed, the lists of values of a small annotated corpus would be larger than its tokens.
  out.compress(layers.has_given_tokens());
  write_documents(dictionary_, out);
  layers.write_and_free(out);
  annotations_.write_and_free(out);
  out.compress(false);

  const std::uint64_t block_tokens =
      std::clamp<std::uint64_t>(share_ / thread_count(context_) / BlockEncoder::kBytesPerToken, 64,
                                BlockEncoder::kMostTokens);
  const SentenceHints hints(dictionary_, text, context_);
  write_postings(forms_, dictionary_, types, hints, block_tokens, context_, out);
  note_settings(text, out.schema);
  out.schema.sources.tables = tables_.size();
  for (const std::string& warning : warnings_) keep_warning(warning, out.schema.warnings);
  out.finish();
}

void write_segment(std::span<const std::string> paths, std::vector<io::FilePart> files,
                   const IndexOptions& options, std::size_t chunk_bytes, const Context& context,
                   SegmentWriter& out) {
  SegmentDraft draft(std::move(files), options, out.schema.sources.files > 0, chunk_bytes, context);
  draft.read(&out);
  if (draft.tokens() == 0) corpus::throw_no_words(paths);
  draft.write(out, true);
}

}  // namespace wordwarp::concord
