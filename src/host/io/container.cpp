#include "io/container.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <new>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/format.hpp"
#include "base/parallel.hpp"
#include "io/byte_stream.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::io {
namespace {

/// The high byte and the line end show a transfer in text mode.
constexpr std::string_view kMagic = "\x89WWARP\r\n";
constexpr std::string_view kEndMagic = "WWARPEND";
constexpr std::size_t kAlignment = 64;
constexpr std::size_t kKindAt = 8;
constexpr std::size_t kVersionAt = 12;
constexpr std::size_t kHeaderChecksumAt = kAlignment - 8;

std::uint64_t padded(std::uint64_t bytes) {
  return (bytes + kAlignment - 1) / kAlignment * kAlignment;
}

std::uint64_t checksum(std::string_view bytes, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

template <typename Number>
Number load(std::string_view bytes, std::size_t at) {
  Number value = 0;
  std::memcpy(&value, bytes.data() + at, sizeof value);
  return value;
}

}  // namespace

bool is_container(const std::string& path) {
  struct stat status{};
  const Context silent;
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
         open_file(path, silent).peek(kMagic.size()).starts_with(kMagic);
}

ContainerWriter::ContainerWriter(Sink sink, const FileKind& kind)
    : sink_(std::move(sink)),
      hash_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }) {
  if (!hash_) throw std::bad_alloc();
  XXH3_64bits_reset(hash_.get());
  std::string header(kMagic);
  header += base::bytes_of(std::array{kind.number, kind.version});
  header.resize(kHeaderChecksumAt);
  header_checksum_ = checksum(header);
  sink_(header.append(base::bytes_of(std::array{header_checksum_})));
}

void ContainerWriter::append(std::string_view bytes) {
  constexpr std::size_t kStepBytes = std::size_t{1} << 20;  // Written while still in the cache.
  for (std::size_t at = 0; at < bytes.size(); at += kStepBytes) {
    const std::string_view step = bytes.substr(at, kStepBytes);
    XXH3_64bits_update(hash_.get(), step.data(), step.size());
    sink_(step);
  }
  section_bytes_ += bytes.size();
}

void ContainerWriter::end_section() {
  table_.push_back(section_bytes_);
  append(std::string(padded(section_bytes_) - section_bytes_, '\0'));
  table_.push_back(XXH3_64bits_digest(hash_.get()));
  XXH3_64bits_reset(hash_.get());
  section_bytes_ = 0;
}

void ContainerWriter::finish() {
  table_.push_back(checksum(base::bytes_of(table_), header_checksum_));
  sink_(base::bytes_of(table_));
  sink_(kEndMagic);
}

Container::Container(const std::string& path, const FileKind& kind, std::size_t sections)
    : path_(path), kind_(kind) {
  map();
  check_header();
  read_table(sections);
}

Container::Container(std::shared_ptr<Spool> spool, const FileKind& kind, std::size_t sections)
    : path_("the copy in memory"), kind_(kind), bytes_(spool->seal(spool->size())) {
  mapping_ = std::move(spool);
  read_table(sections);
}

void Container::map() {
  const Descriptor file(open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) throw_unreadable(path_, errno);
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return;
  const auto size = static_cast<std::size_t>(status.st_size);
  void* memory = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (memory == MAP_FAILED) throw_unreadable(path_, errno);
  mapping_.reset(memory, [size](void* mapped) { munmap(mapped, size); });
  bytes_ = {static_cast<const char*>(memory), size};
  scanned_ = std::make_shared<std::atomic<std::uint64_t>>();
}

void Container::note_scanned(std::uint64_t bytes) const {
  constexpr std::uint64_t kKeptBytes = std::uint64_t{256} << 20;
  if (!scanned_ || size() <= 2 * kKeptBytes) return;
  const std::uint64_t before = scanned_->fetch_add(bytes, std::memory_order_relaxed);
  if (before / kKeptBytes != (before + bytes) / kKeptBytes)
    madvise(mapping_.get(), size(), MADV_DONTNEED);
}

void Container::check_header() const {
  if (bytes_.empty() || !kMagic.starts_with(bytes_.substr(0, kMagic.size()))) {
    throw InputError(
        fmt::format("{} is not {} of wordwarp's; {}", path_, kind_.name, kind_.remedy));
  }
  if (bytes_.size() < kAlignment) return;  // Reported with the missing table.
  if (load<std::uint64_t>(bytes_, kHeaderChecksumAt) !=
      checksum(bytes_.substr(0, kHeaderChecksumAt))) {
    throw_damaged("its header");
  }
  if (load<std::uint32_t>(bytes_, kKindAt) != kind_.number) {
    throw InputError(
        fmt::format("{} is a file of wordwarp's, but not {}; {}", path_, kind_.name, kind_.remedy));
  }
  if (const auto version = load<std::uint32_t>(bytes_, kVersionAt); version > kind_.version) {
    throw InputError(
        fmt::format("{} is in format {}, and this program reads up to {}; upgrade wordwarp", path_,
                    version, kind_.version));
  }
}

void Container::read_table(std::size_t sections) {
  const std::size_t table_bytes = 16 * sections;
  const std::size_t tail_bytes = table_bytes + 8 + kEndMagic.size();
  if (bytes_.size() < kAlignment + tail_bytes || !bytes_.ends_with(kEndMagic)) {
    throw InputError(fmt::format("{} is truncated: it stops after {} with no end mark; {}", path_,
                                 base::format_bytes(bytes_.size()), kind_.remedy));
  }
  const std::string_view table = bytes_.substr(bytes_.size() - tail_bytes);
  if (load<std::uint64_t>(table, table_bytes) !=
      checksum(table.substr(0, table_bytes), load<std::uint64_t>(bytes_, kHeaderChecksumAt))) {
    throw_damaged("its table of sections");
  }
  std::string_view rest = bytes_.substr(kAlignment, bytes_.size() - tail_bytes - kAlignment);
  for (std::size_t at = 0; at < table_bytes; at += 16) {
    const auto size = load<std::uint64_t>(table, at);
    if (size > rest.size() || padded(size) > rest.size()) throw_damaged("its length");
    sections_.push_back({rest.substr(0, size), load<std::uint64_t>(table, at + 8)});
    rest.remove_prefix(padded(size));
  }
  if (!rest.empty()) throw_damaged("its length");
}

void Container::verify(const Context& context) const {
  base::parallel_for(sections_.size(), base::thread_count(context), [&](std::size_t i, unsigned) {
    base::throw_if_cancelled(context);
    const auto& [bytes, expected] = sections_[i];
    if (checksum({bytes.data(), padded(bytes.size())}) == expected) return;
    throw_damaged(fmt::format("section {}, from byte {}", i,
                              base::format_count(bytes.data() - bytes_.data())));
  });
}

void Container::throw_damaged(std::string_view where) const {
  throw InputError(fmt::format("{} is damaged in {}; {}", path_, where, kind_.remedy));
}

}  // namespace wordwarp::io
