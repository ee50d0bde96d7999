#include "io/container.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "io/byte_stream.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::io {
namespace {

constexpr std::size_t kHeaderBytes = sizeof(ContainerHeader);
/// A table's size, its checksum and the end mark.
constexpr std::size_t kTrailerBytes = 24;
constexpr std::uint64_t kLongestSection = std::uint64_t{1} << 46;

template <typename Plain>
Plain load(std::string_view bytes, std::size_t at) {
  Plain value{};
  std::memcpy(static_cast<void*>(&value), bytes.data() + at, sizeof value);
  return value;
}

/// If the file is shorter than a header, the rest is zeros.
ContainerHeader read_header(const Descriptor& file, const std::string& path) {
  ContainerHeader header;
  if (pread(file.get(), &header, sizeof header, 0) < 0) throw_unreadable(path, errno);
  return header;
}

}  // namespace

bool is_container(const std::string& path) {
  struct stat status{};
  const Context silent;
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         open_file(path, silent).peek(kContainerMagic.size()).starts_with(kContainerMagic);
}

Container::Container(const std::string& path, const FileKind& kind) : path_(path), kind_(kind) {
  map();
  check_header();
  find_end();
  if (header_.version == 1) {
    read_first_table();
  } else {
    read_volumes();
  }
}

Container::Container(std::shared_ptr<Spool> spool, const FileKind& kind)
    : path_("the copy in memory"),
      kind_(kind),
      bytes_(spool->seal(spool->size())),
      header_(ContainerHeader::make(kind)) {
  mapping_ = std::move(spool);
  read_volumes();
}

void Container::map() {
  const Descriptor& file = shared_->file =
      Descriptor(open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) throw_unreadable(path_, errno);
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return;
  // Another process may be adding a volume, so the size counts only between two equal headers.
  do {
    header_ = read_header(file, path_);
    if (fstat(file.get(), &status) != 0) throw_unreadable(path_, errno);
  } while (header_ != read_header(file, path_));
  const auto size = static_cast<std::size_t>(status.st_size);
  void* memory = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (memory == MAP_FAILED) throw_unreadable(path_, errno);
  mapping_.reset(memory, [size](void* mapped) { munmap(mapped, size); });
  bytes_ = {static_cast<const char*>(memory), size};
}

void Container::check_header() const {
  if (bytes_.empty() || !kContainerMagic.starts_with(bytes_.substr(0, kContainerMagic.size()))) {
    throw InputError(
        fmt::format("{} is not {} of wordwarp's; {}", path_, kind_.name, kind_.remedy));
  }
  if (bytes_.size() < kHeaderBytes) throw_truncated();
  if (header_.checksum != header_.expected_checksum()) throw_damaged("its header");
  if (header_.kind != kind_.number) {
    throw InputError(
        fmt::format("{} is a file of wordwarp's, but not {}; {}", path_, kind_.name, kind_.remedy));
  }
  if (header_.version > kind_.version) {
    throw InputError(
        fmt::format("{} is in format {}, and this program reads up to {}; upgrade wordwarp", path_,
                    header_.version, kind_.version));
  }
}

void Container::find_end() {
  if (bytes_.size() < header_.length) throw_truncated();
  if (header_.is_growing != 0) bytes_ = bytes_.substr(0, header_.length);
  if (header_.length != 0 && bytes_.size() != header_.length) throw_damaged("its length");
  if (bytes_.size() < kHeaderBytes + kTrailerBytes || !bytes_.ends_with(kVolumeMagic))
    throw_truncated();
}

/// Version 1 has a size and a checksum for each section, whose padding follows it.
void Container::read_first_table() {
  constexpr std::uint64_t kAlignment = 64;
  const std::size_t table_bytes = 16 * kind_.first_sections.size();
  const std::size_t tail_bytes = table_bytes + 8 + kVolumeMagic.size();
  if (bytes_.size() < kHeaderBytes + tail_bytes) throw_truncated();
  const std::size_t end = bytes_.size() - tail_bytes;
  const std::string_view table = bytes_.substr(end, table_bytes);
  if (load<std::uint64_t>(bytes_, end + table_bytes) != checksum_of(table, header_.checksum))
    throw_damaged("its table of sections");
  std::uint64_t offset = kHeaderBytes;
  for (std::size_t i = 0; i < kind_.first_sections.size(); ++i) {
    const auto size = load<std::uint64_t>(table, 16 * i);
    const std::uint64_t padded = (size + kAlignment - 1) / kAlignment * kAlignment;
    if (std::max(size, padded) > end - offset) throw_damaged("its length");
    const std::string_view name = kind_.first_sections[i];
    sections_[name] = {{0, size, bytes_.substr(offset, size), offset, false}};
    checked_.push_back(
        {name, bytes_.substr(offset, padded), load<std::uint64_t>(table, (16 * i) + 8)});
    offset += padded;
  }
  if (offset != end) throw_damaged("its length");
}

void Container::read_volumes() {
  std::vector<std::pair<std::uint64_t, Table>> tables;
  for (std::string_view rest = bytes_.substr(kHeaderBytes); !rest.empty();) {
    Table table = take_table(rest);
    tables.emplace_back(kHeaderBytes + rest.size(), std::move(table));
  }
  volumes_ = tables.size();
  std::ranges::reverse(tables);
  for (auto& [offset, table] : tables) {
    for (const auto& [name, entry] : table) {
      add_extent(name, entry, offset);
      offset += entry.padding + entry.stored_size;
    }
  }
}

Container::Table Container::take_table(std::string_view& volumes) const {
  if (volumes.size() < kTrailerBytes || !volumes.ends_with(kVolumeMagic))
    throw_damaged("its length");
  const std::size_t end = volumes.size() - kTrailerBytes;
  const auto size = load<std::uint64_t>(volumes, end);
  if (size > end || load<std::uint64_t>(volumes, end + 8) !=
                        checksum_of(volumes.substr(end - size, size + 8), kind_.number))
    throw_damaged("its table of sections");
  std::string_view rows = volumes.substr(end - size, size);
  volumes = volumes.substr(0, end - size);
  Table table;
  while (!rows.empty()) {
    if (rows.size() < sizeof(ExtentEntry)) throw_damaged("its table of sections");
    const auto entry = load<ExtentEntry>(rows, 0);
    table.emplace_back(rows.substr(sizeof entry, entry.name_size), entry);
    rows.remove_prefix(sizeof entry + table.back().first.size());
    if (entry.stored_size > volumes.size() || entry.padding > volumes.size() - entry.stored_size)
      throw_damaged("its length");
    volumes.remove_suffix(entry.padding + entry.stored_size);
  }
  return table;
}

void Container::add_extent(std::string_view name, const ExtentEntry& entry, std::uint64_t offset) {
  if ((entry.flags & ~ExtentEntry::kIsDeflated) != 0) {
    throw InputError(fmt::format(
        "{} has a section that this program does not know and cannot do without; upgrade wordwarp",
        path_));
  }
  checked_.push_back(
      {name, bytes_.substr(offset, entry.padding + entry.stored_size), entry.checksum});
  offset += entry.padding;
  const bool is_deflated = entry.flags == ExtentEntry::kIsDeflated;
  if (entry.at > kLongestSection || (offset - entry.at) % 16 != 0 ||
      (is_deflated ? entry.size > ExtentEntry::kMostDeflatedBytes
                   : entry.size != entry.stored_size))
    throw_damaged("its table of sections");
  std::vector<SectionExtent>& extents = sections_[name];
  while (!extents.empty() && extents.back().at >= entry.at) extents.pop_back();
  if (!extents.empty())
    extents.back().size = std::min(extents.back().size, entry.at - extents.back().at);
  extents.push_back(
      {entry.at, entry.size, bytes_.substr(offset, entry.stored_size), offset, is_deflated});
}

std::string_view Container::section(std::string_view name) const {
  const auto found = sections_.find(name);
  if (found == sections_.end()) return {};
  const std::vector<SectionExtent>& extents = found->second;
  if (extents.back().at == 0 && !extents.back().is_deflated) return extents.back().stored;
  const std::scoped_lock lock(shared_->mutex);
  const JoinedSection& joined =
      shared_->joined.try_emplace(std::string(name), extents, shared_->file).first->second;
  if (!joined.is_whole()) throw_damaged("a compressed section");
  return joined.bytes();
}

std::uint64_t Container::size_of(std::string_view name) const {
  const auto found = sections_.find(name);
  return found == sections_.end() ? 0 : found->second.back().at + found->second.back().size;
}

void Container::note_scanned(std::uint64_t bytes) const {
  constexpr std::uint64_t kKeptBytes = std::uint64_t{256} << 20;
  if (!shared_->file || size() <= 2 * kKeptBytes) return;
  const std::uint64_t before = shared_->scanned.fetch_add(bytes, std::memory_order_relaxed);
  if (before / kKeptBytes == (before + bytes) / kKeptBytes) return;
  madvise(mapping_.get(), size(), MADV_DONTNEED);
  const std::scoped_lock lock(shared_->mutex);
  for (const auto& [name, joined] : shared_->joined) joined.release();
}

void Container::verify(const Context& context) const {
  base::parallel_for(checked_.size(), thread_count(context), [&](std::size_t i, unsigned) {
    base::throw_if_cancelled(context);
    const auto& [section, bytes, expected] = checked_[i];
    if (checksum_of(bytes) == expected) return;
    throw_damaged(fmt::format("section {}, from byte {}", section,
                              format_count(bytes.data() - bytes_.data())));
  });
}

void Container::throw_damaged(std::string_view where) const {
  throw InputError(fmt::format("{} is damaged in {}; {}", path_, where, kind_.remedy));
}

void Container::throw_truncated() const {
  throw InputError(fmt::format("{} is truncated: it stops after {} with no end mark; {}", path_,
                               format_bytes(bytes_.size()), kind_.remedy));
}

}  // namespace wordwarp::io
