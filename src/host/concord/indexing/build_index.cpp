#include "concord/indexing/build_index.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <memory>

#include "concord/indexing/build_on_ranks.hpp"
#include "concord/indexing/upgrade.hpp"
#include "concord/indexing/write_segment.hpp"
#include "io/container_growth.hpp"
#include "io/update_lock.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace concord {
namespace {

/// Returns the options with the index's own tokeniser settings. A setting that was left at its
/// default is replaced, and one that was chosen differently is an error.
IndexOptions with_tokenizer_of(const IndexData& index, IndexOptions options) {
  const TextOptions usual = IndexOptions().text;
  const auto take = [&](auto TextOptions::* setting, const auto& stored, const char* flag) {
    if (options.text.*setting != stored && options.text.*setting != usual.*setting) {
      throw UsageError(
          fmt::format("{} was made with another {}, and new text must be cut alike; leave that out",
                      index.file().path(), flag));
    }
    options.text.*setting = stored;
  };
  const Schema& schema = index.schema();
  take(&TextOptions::tokenization, schema.tokenization, "--tokenize");
  take(&TextOptions::lowercase, schema.lowercase, "--lowercase");
  take(&TextOptions::keep_hyphens, schema.keep_hyphens, "--hyphens");
  take(&TextOptions::zero_digits, schema.zero_digits, "--digits");
  take(&TextOptions::locale, schema.locale, "--locale");
  options.text.tokenizer_version = index.text_options().tokenizer_version;
  if (index.file().header().version > 1)
    take(&TextOptions::sentences, schema.sentences, "--sentences");
  return options;
}

void upgrade(const IndexData& old, SentenceUnit sentences, const Context& context) {
  old.file().verify(context);  // New checksums would hide any damage.
  OutputFile file(old.file().path());
  write_upgraded(old, sentences, file);
  file.commit();
  tell(context, Severity::kNote,
       fmt::format("rewrote {} in format {}, which can grow", old.file().path(),
                   kIndexKind.version));
}

/// The segments go into a copy, so that they arrive all together or not at all.
void append_on_ranks(std::span<const std::string> paths, const std::string& path,
                     const IndexOptions& options, const Context& context) {
  io::Descriptor lock;
  std::optional<OutputFile> copy;
  if (is_first_rank(context)) {
    lock = io::lock_for_update(path, context);
    const IndexData old(path);
    copy.emplace(path);
    if (old.file().header().version == kIndexKind.version) {
      copy->write(old.file().bytes());
    } else {
      old.file().verify(context);
      write_upgraded(old, with_tokenizer_of(old, options).text.sentences, *copy);
    }
  }
  from_first_rank({}, context);
  build_on_ranks(paths, copy ? &*copy : nullptr, true, with_tokenizer_of(IndexData(path), options),
                 context);
  if (copy) copy->commit();
}

}  // namespace

void build_index(std::span<const std::string> paths, OutputFile& file, const IndexOptions& options,
                 const Context& context, const Sources& sources, std::size_t chunk_bytes) {
  std::vector<io::FilePart> files = io::list_files(paths, context);
  io::ContainerWriter writer(file, kIndexKind);
  SegmentWriter out(writer, nullptr);
  out.schema.sources = sources;
  write_segment(paths, std::move(files), options, chunk_bytes, context, out);
}

void add_segment(std::span<const std::string> paths, std::vector<io::FilePart> files,
                 const IndexData& old, const IndexOptions& options, const Context& context,
                 const Sources& sources) {
  io::ContainerGrowth growth(old.file(), kIndexKind);
  SegmentWriter out(growth.writer(), &old);
  out.schema.sources = sources;
  write_segment(paths, std::move(files), options, text::ChunkReader::kDefaultChunkBytes, context,
                out);
  growth.commit();
}

Index build_temporary_index(std::span<const std::string> paths, const IndexOptions& options,
                            const Context& context) {
  const std::string path = io::temporary_name(io::temporary_folder(context.temp_directory));
  OutputFile file(path);
  build_index(paths, file, options, context);
  file.commit();
  const std::unique_ptr<const char, int (*)(const char*)> remover(path.c_str(), unlink);
  return Index::open(path);
}

}  // namespace concord

void Index::build(std::span<const std::string> paths, OutputFile& file, const IndexOptions& options,
                  const Context& context) {
  if (!has_other_ranks(context)) return concord::build_index(paths, file, options, context);
  concord::build_on_ranks(paths, is_first_rank(context) ? &file : nullptr, false, options, context);
}

void Index::append(std::span<const std::string> paths, const std::string& path,
                   const IndexOptions& options, const Context& context) {
  if (has_other_ranks(context)) return concord::append_on_ranks(paths, path, options, context);
  const std::vector<io::FilePart> files = io::list_files(paths, context);
  while (true) {
    const io::Descriptor lock = io::lock_for_update(path, context);
    const concord::IndexData old(path);
    const IndexOptions alike = concord::with_tokenizer_of(old, options);
    if (old.file().header().version == concord::kIndexKind.version)
      return concord::add_segment(paths, files, old, alike, context);
    concord::upgrade(old, alike.text.sentences, context);
  }
}

}  // namespace wordwarp
