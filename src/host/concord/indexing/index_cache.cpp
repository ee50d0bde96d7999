#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unicode/uvernum.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <functional>
#include <thread>
#include <utility>

#include "base/context.hpp"
#include "concord/index/index_data.hpp"
#include "concord/indexing/build_index.hpp"
#include "concord/indexing/build_on_ranks.hpp"
#include "io/inputs.hpp"
#include "sync/communicator.hpp"
#include "tagger/languages.hpp"
#include "text/documents/detect.hpp"
#include "text/documents/pdf.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".index";

fs::path cache_folder(const CacheOptions& cache) {
  if (!cache.directory.empty()) return cache.directory;
  const std::string home = io::cache_home();
  return home.empty() ? fs::path() : fs::path(home) / "indexes";
}

/// Names the cache's entry for these paths and options. The paths count both in full and as typed,
/// since the documents are named as they were typed.
std::string entry_name(std::span<const std::string> paths, const IndexOptions& options) {
  const TextOptions& text = options.text;
  std::string request =
      fmt::format("{} {} {} {} {} {} {} {} {} {}", concord::kIndexKind.version,
                  text.tokenizer_version, U_ICU_VERSION, static_cast<int>(text.tokenization),
                  text.lowercase, text.keep_hyphens, text.zero_digits, text.encoding,
                  static_cast<int>(text.sentences), static_cast<int>(text.format));
  for (const std::string& name :
       {text.text_column, text.vertical_columns, text.document_tag, options.metadata, text.locale,
        options.name_pattern, text.tagger, options.common_prefix})
    request += '\0' + name;
  for (const std::string& path : paths)
    request += fmt::format("{0}{1}{0}{2}", '\0', path, fs::absolute(path).string());
  return fmt::format("{:016x}", XXH3_64bits(request.data(), request.size()));
}

/// The files of a request, as they are now.
struct SourceList {
  /// The fingerprints of any tagger and table that the options name, and then of each file.
  std::vector<std::uint64_t> fingerprints;
  std::size_t named_files = 0;

  [[nodiscard]] std::size_t files() const { return fingerprints.size() - named_files; }
  [[nodiscard]] concord::Sources first(std::size_t count) const {
    return {XXH3_64bits(fingerprints.data(), (named_files + count) * sizeof(std::uint64_t)), count};
  }
  /// Whether the old index was made from all these files, or from some leading ones.
  [[nodiscard]] bool starts_with(const concord::Sources& old) const {
    return old.files <= files() && first(old.files).fingerprint == old.fingerprint;
  }
};

/// Returns nothing if a source cannot be fingerprinted, as a pipe cannot.
std::optional<SourceList> list_sources(std::span<const std::string> paths,
                                       const IndexOptions& options) {
  std::vector<std::string> all(paths.begin(), paths.end());
  if (!options.metadata.empty()) all.insert(all.begin(), options.metadata);
  if (!options.text.tagger.empty())
    all.insert(all.begin(), tagger::path_of_tagger(options.text.tagger));
  std::optional<std::vector<std::uint64_t>> fingerprints = io::fingerprints(all);
  const std::size_t named_files = all.size() - paths.size();
  if (!fingerprints || fingerprints->size() < named_files) return std::nullopt;
  return SourceList{std::move(*fingerprints), named_files};
}

std::optional<Index> open_if_fresh(const fs::path& path, const SourceList& listing,
                                   const Context& context) {
  try {
    Index index = Index::open(path);
    const concord::Sources& old = index.data().schema().sources;
    if (old.files != listing.files() || !listing.starts_with(old)) return std::nullopt;
    const std::vector<std::string>& warnings = index.data().schema().warnings;
    if (std::ranges::any_of(warnings, text::may_read_pdf_now)) return std::nullopt;
    for (const std::string& warning : warnings) tell(context, Severity::kWarning, warning);
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);  // Marks it as used.
    return index;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Adds the new files to the entry, if that gives what indexing all the files anew would. So the
/// new files must all come after the old, and bring no table of metadata, which might describe the
/// old.
std::optional<Index> extend_entry(std::span<const std::string> paths, const IndexOptions& options,
                                  const fs::path& path, const SourceList& listing,
                                  const Context& context) {
  constexpr std::size_t kMostSegments = 32;  // Segments repeat each other's forms.
  const auto is_table = [](const io::FilePart& file) {
    return !file.named_directly && text::is_metadata_table(file.path);
  };
  try {
    const concord::IndexData old(path);
    const concord::Sources& sources = old.schema().sources;
    if (!listing.starts_with(sources) ||
        std::ranges::any_of(old.schema().warnings, text::may_read_pdf_now) ||
        old.file().volumes() >= kMostSegments)
      return std::nullopt;
    std::vector<io::FilePart> files = io::list_files(paths, context);
    if (files.size() != listing.files()) return std::nullopt;
    const auto first_new = files.begin() + static_cast<std::ptrdiff_t>(sources.files);
    if (std::any_of(first_new, files.end(), is_table) ||
        std::cmp_not_equal(std::ranges::count_if(files, is_table), sources.tables))
      return std::nullopt;
    for (const std::string& warning : old.schema().warnings)
      tell(context, Severity::kWarning, warning);
    // The old tables are read again, for what they say of the new files.
    files.erase(std::remove_if(files.begin(), first_new, std::not_fn(is_table)), first_new);
    concord::add_segment(paths, std::move(files), old, options, context,
                         listing.first(listing.files()));
    Index index = Index::open(path);
    // A new archive may have held a table.
    if (index.data().schema().sources.tables == sources.tables) return index;
    fs::remove(path);
    return std::nullopt;
  } catch (const InputError&) {
    // There is no entry, or no new word. A real fault recurs in the full build.
    return std::nullopt;
  }
}

io::Descriptor open_lock(fs::path index) {
  return io::Descriptor(
      open(index.replace_extension(".lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666));
}

/// The lock only spares work. Without it an index still appears whole or not at all.
bool is_locked_by_another(const io::Descriptor& lock) {
  return flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/// Removes the least recently used entries. A process that has one open can go on reading it.
void evict(const fs::path& folder, std::uint64_t max_bytes) {
  std::error_code error;
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::path& path = entry.path();
    const bool is_ours = path.extension() == kExtension && path.stem().string().size() == 16;
    if (is_ours) entries.emplace_back(entry.last_write_time(error), path);
  }
  std::ranges::sort(entries, std::greater());
  std::uint64_t kept = 0;
  for (auto& [used, path] : entries) {
    const std::uint64_t bytes = fs::file_size(path, error);
    if (error) continue;
    if (kept + bytes <= max_bytes) {
      kept += bytes;
    } else if (!is_locked_by_another(open_lock(path))) {
      fs::remove(path, error);
      fs::remove(path.replace_extension(".lock"), error);
    }
  }
}

Index build_entry(std::span<const std::string> paths, const IndexOptions& options,
                  const fs::path& path, const SourceList& listing, const Context& context) {
  const io::Descriptor lock = open_lock(path);
  while (is_locked_by_another(lock)) {
    base::throw_if_cancelled(context);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (std::optional<Index> built_meanwhile = open_if_fresh(path, listing, context))
    return *built_meanwhile;
  if (std::optional<Index> extended = extend_entry(paths, options, path, listing, context))
    return *extended;
  OutputFile file(path);
  concord::build_index(paths, file, options, context, listing.first(listing.files()));
  file.commit();
  return Index::open(path);
}

/// Makes a folder that only its owner can read, since an index holds the whole text.
bool prepare_folder(const fs::path& folder) {
  std::error_code error;
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  return !error && access(folder.c_str(), W_OK) == 0;
}

/// Rank 0 looks in its own cache, which the others must see too.
Index open_on_ranks(std::span<const std::string> paths, const IndexOptions& options,
                    const CacheOptions& cache, const Context& context) {
  fs::path path;
  std::optional<OutputFile> file;
  concord::Sources sources;
  if (is_first_rank(context)) {
    const std::optional<SourceList> listing = list_sources(paths, options);
    if (!listing) {
      io::list_files(paths, context);  // This names any file that is missing.
      throw UsageError("ranks cannot search a pipe; first run `gpu_concord index` on it");
    }
    path = fs::absolute(cache_folder(cache) / entry_name(paths, options).append(kExtension));
    sources = listing->first(listing->files());
    prepare_folder(path.parent_path());
    if (!open_if_fresh(path, *listing, context)) file.emplace(path);
  }
  if (!from_first_rank(file ? "stale" : "", context).empty())
    concord::build_on_ranks(paths, file ? &*file : nullptr, false, options, context, sources);
  if (file) file->commit();
  Index index = Index::open(from_first_rank(path, context));
  context.ranks->all_gather({});
  if (file) evict(path.parent_path(), cache.max_bytes);
  return index;
}

}  // namespace

Index Index::open_cached(std::span<const std::string> paths, const IndexOptions& options,
                         const CacheOptions& cache, const Context& context) {
  if (has_other_ranks(context)) return open_on_ranks(paths, options, cache, context);
  const std::optional<SourceList> listing = list_sources(paths, options);
  if (!listing) return concord::build_temporary_index(paths, options, context);
  const fs::path folder = cache_folder(cache);
  const fs::path path = folder / entry_name(paths, options).append(kExtension);
  if (std::optional<Index> fresh = open_if_fresh(path, *listing, context)) return *fresh;

  if (!prepare_folder(folder)) {
    tell(context, Severity::kWarning,
         fmt::format("cannot write to the cache \"{}\", so the index will not be kept; name "
                     "another with --cache-dir",
                     folder.string()));
    return concord::build_temporary_index(paths, options, context);
  }
  Index index = build_entry(paths, options, path, *listing, context);
  if (index.file_bytes() > cache.max_bytes) {
    tell(context, Severity::kNote,
         "the index is larger than --cache-size and will not be kept; `gpu_concord index` "
         "makes one that is");
  }
  evict(folder, cache.max_bytes);
  return index;
}

}  // namespace wordwarp
