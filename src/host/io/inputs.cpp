#include "io/inputs.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <set>
#include <utility>

#include "base/context.hpp"
#include "io/archive.hpp"
#include "io/decompress.hpp"
#include "io/file_kinds.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::io {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxArchiveDepth = 8;

using FileId = std::pair<dev_t, ino_t>;
FileId id_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }

struct ListedFile {
  std::string path;
  bool named_directly;
  FileId id;
  std::optional<std::uint64_t> size;  ///< A pipe has none.
  timespec changed{};
};

class Lister {
 public:
  Lister(std::span<const std::string> paths, const Context& context) : context_(&context) {
    for (const std::string& path : paths) {
      struct stat status{};
      if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) {
        throw_unreadable(path, errno);
      }
      seen_folders_.clear();
      add(path, status, true);
    }
  }
  [[nodiscard]] const std::vector<ListedFile>& files() const { return files_; }

 private:
  void add(const std::string& path, const struct stat& status, bool named_directly) {
    if (S_ISDIR(status.st_mode)) {
      // A link may lead back to a folder above.
      if (seen_folders_.insert(id_of(status)).second) add_folder(path);
    } else if (S_ISREG(status.st_mode)) {
      files_.push_back({path, named_directly, id_of(status), status.st_size, status.st_ctim});
    } else if (named_directly) {
      files_.push_back({path, true, id_of(status), std::nullopt});
    } else {
      skip(path, "it is not a regular file");
    }
  }

  void add_folder(const std::string& folder) {
    base::throw_if_cancelled(*context_);
    std::error_code error;
    std::vector<std::string> paths;
    for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
      if (!is_hidden(it->path().filename())) paths.push_back(it->path().string());
    }
    if (error) throw_unreadable(folder, error.value());
    std::ranges::sort(paths);
    for (const std::string& path : paths) {
      if (struct stat status{}; stat(path.c_str(), &status) == 0) {
        add(path, status, false);
      } else if (errno == ENOENT || errno == ELOOP) {
        skip(path, "it is a broken link");
      } else {
        throw_unreadable(path, errno);
      }
    }
  }

  void skip(const std::string& path, std::string_view why) const {
    tell(*context_, Severity::kWarning, fmt::format("skipped {}: {}", path, why));
  }

  const Context* context_;
  std::set<FileId> seen_folders_;
  std::vector<ListedFile> files_;
};

/// Reports to `Context::on_unpacked` the bytes that a stream gives beyond its stored size.
class MeteredSource final : public ByteSource {
 public:
  MeteredSource(ByteStream stream, std::uint64_t stored_bytes, const Context& context)
      : stream_(std::move(stream)), stored_bytes_(stored_bytes), context_(&context) {}

  std::size_t read(std::span<char> out) override {
    const std::size_t count = stream_.read(out);
    const std::uint64_t stored = std::min<std::uint64_t>(count, stored_bytes_);
    stored_bytes_ -= stored;
    context_->on_unpacked(count - stored);
    return count;
  }

 private:
  ByteStream stream_;
  std::uint64_t stored_bytes_;
  const Context* context_;
};

ByteStream metered(ByteStream stream, std::uint64_t stored_bytes, const Context& context) {
  if (!context.on_unpacked) return stream;
  std::string name = stream.name();
  return {std::move(name),
          std::make_unique<MeteredSource>(std::move(stream), stored_bytes, context)};
}

/// A reader skips binary files and our own results in a folder, so those may be replaced there.
bool is_skipped_in_folder(const std::string& path, const Context& context) {
  constexpr std::size_t kHeadBytes = 4096;
  ByteStream stream = decompressed(open_file(path, context));
  if (is_archive(stream)) return false;
  const std::string_view head = stream.peek(kHeadBytes);
  const bool is_document = is_pdf(path, head) || is_office_zip(path, head);
  return is_own_output(path, head) || (looks_binary(head) && !is_document);
}

}  // namespace

std::vector<FilePart> list_files(std::span<const std::string> paths, const Context& context) {
  const Lister lister(paths, context);
  std::vector<FilePart> files;
  for (const ListedFile& file : lister.files())
    files.push_back({file.path, file.named_directly, file.size.value_or(0)});
  return files;
}

bool can_be_read_again(std::span<const std::string> paths) {
  return std::ranges::none_of(paths, [](const std::string& path) {
    std::error_code error;
    return path == "-" || path == "/dev/stdin" || path.starts_with("/dev/fd/") ||
           path.starts_with("/proc/") || fs::is_other(path, error);
  });
}

Inputs::Inputs(std::span<const FilePart> files, const Context& context) : context_(&context) {
  bool sizes_known = true;
  for (const FilePart& file : files) {
    pending_.push_back({file});
    total_bytes_ += file.bytes.size();
    sizes_known = sizes_known && (file.file_size > 0 || !file.named_directly);
  }
  if (!sizes_known) total_bytes_ = 0;
  std::ranges::reverse(pending_);
}

std::optional<Input> Inputs::next() {
  while (!pending_.empty()) {
    const Pending item = std::move(pending_.back());
    pending_.pop_back();
    const FilePart& file = item.file;
    if (!item.spool && !file.is_whole())
      return Input{open_part(file, *context_, &bytes_read_), file.named_directly, file.bytes.begin};
    ByteStream stream = decompressed(
        item.spool ? open_spooled(file.path, item.spool, file.bytes.begin, file.bytes.size())
                   : open_file(file.path, *context_, &bytes_read_));
    if (!is_archive(stream))
      return Input{metered(std::move(stream), file.bytes.size(), *context_), file.named_directly};

    const std::string name = stream.name();
    if (item.depth == kMaxArchiveDepth) {
      throw InputError(
          fmt::format("{} lies inside {} archives, which is the limit; unpack it first", name,
                      kMaxArchiveDepth));
    }
    UnpackedArchive archive = unpack_archive(std::move(stream), *context_);
    std::ranges::reverse(archive.members);
    for (const UnpackedArchive::Member& member : archive.members) {
      pending_.push_back({{.path = name + "/" + member.path,
                           .bytes = {member.offset, member.offset + member.size}},
                          item.depth + 1,
                          archive.contents});
    }
  }
  return std::nullopt;
}

std::optional<std::vector<std::uint64_t>> fingerprints(std::span<const std::string> paths) {
  const Context silent;
  const Lister lister(paths, silent);
  std::vector<std::uint64_t> hashes;
  for (const ListedFile& file : lister.files()) {
    if (!file.size || file.path == "-") return std::nullopt;
    // The time of the last change, which unlike that of modification cannot be set back.
    const std::string facts = fmt::format("{} {} {} {} {}", file.path, file.id.second, *file.size,
                                          file.changed.tv_sec, file.changed.tv_nsec);
    hashes.push_back(XXH3_64bits(facts.data(), facts.size()));
  }
  return hashes;
}

bool is_read_as_text(const std::string& file, std::span<const std::string> paths) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return false;
  const Context silent;
  std::vector<std::string> named(paths.begin(), paths.end());
  std::erase(named, "");
  const Lister lister(named, silent);
  return std::ranges::any_of(lister.files(), [&](const ListedFile& input) {
    return input.id == id_of(status) &&
           (input.named_directly || !is_skipped_in_folder(input.path, silent));
  });
}

}  // namespace wordwarp::io
