#include "io/container_writer.hpp"

#include <xxhash.h>
#include <zlib.h>

#include <array>
#include <new>
#include <utility>

#include "base/bytes.hpp"

namespace wordwarp::io {
namespace {

constexpr std::uint64_t kSmallAlignment = 16;
/// A large extent lies in its page as it will in its section, so that a reader can map it there.
constexpr std::uint64_t kLargeExtent = std::uint64_t{64} << 10;
constexpr std::uint64_t kLargeAlignment = 4096;

}  // namespace

ContainerWriter::ContainerWriter(Sink sink, const FileKind& kind, std::uint64_t offset)
    : sink_(std::move(sink)),
      kind_(kind),
      offset_(offset),
      hash_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }) {
  if (!hash_) throw std::bad_alloc();
  if (offset == 0) emit(base::bytes_of(std::array{ContainerHeader::make(kind)}));
}

void ContainerWriter::begin_section(std::string_view name, std::uint64_t at, std::uint16_t flags) {
  name_ = name;
  entry_ = {.at = at, .flags = flags};
}

void ContainerWriter::append(std::string_view bytes) {
  entry_.size += bytes.size();
  const bool may_deflate = (entry_.flags & ExtentEntry::kIsDeflated) != 0;
  if (!is_storing_ &&
      entry_.size <= (may_deflate ? ExtentEntry::kMostDeflatedBytes : kLargeExtent)) {
    held_ += bytes;
    return;
  }
  if (!is_storing_) {
    entry_.flags &= ~ExtentEntry::kIsDeflated;
    start_storing(kLargeAlignment);
  }
  store(bytes);
}

void ContainerWriter::end_section() {
  if (!is_storing_) {
    if ((entry_.flags & ExtentEntry::kIsDeflated) != 0) deflate_held();
    start_storing(kSmallAlignment);
  }
  if (name_.empty()) name_ = kind_.first_sections[unnamed_sections_++];
  entry_.checksum = XXH3_64bits_digest(hash_.get());
  entry_.name_size = static_cast<std::uint16_t>(name_.size());
  table_.append(base::bytes_of(std::array{entry_})).append(name_);
  begin_section({});
  is_storing_ = false;
}

void ContainerWriter::finish() {
  table_ += base::bytes_of(std::array{std::uint64_t{table_.size()}});
  table_ += base::bytes_of(std::array{checksum_of(table_, kind_.number)});
  emit(table_.append(kVolumeMagic));
}

void ContainerWriter::start_storing(std::uint64_t alignment) {
  entry_.padding = static_cast<std::uint32_t>((entry_.at - offset_) % alignment);
  const std::string zeros(entry_.padding, '\0');
  XXH3_64bits_reset(hash_.get());
  XXH3_64bits_update(hash_.get(), zeros.data(), zeros.size());
  emit(zeros);
  is_storing_ = true;
  store(held_);
  held_.clear();
}

void ContainerWriter::store(std::string_view bytes) {
  constexpr std::size_t kStepBytes = std::size_t{1} << 20;  // Written while still in the cache.
  for (std::size_t at = 0; at < bytes.size(); at += kStepBytes) {
    const std::string_view step = bytes.substr(at, kStepBytes);
    XXH3_64bits_update(hash_.get(), step.data(), step.size());
    emit(step);
  }
  entry_.stored_size += bytes.size();
}

void ContainerWriter::emit(std::string_view bytes) {
  sink_(bytes);
  offset_ += bytes.size();
}

void ContainerWriter::deflate_held() {
  std::string deflated(held_.size(), '\0');
  uLongf size = deflated.size();
  // It fails where the result would be longer.
  if (compress2(reinterpret_cast<Bytef*>(deflated.data()), &size,
                reinterpret_cast<const Bytef*>(held_.data()), held_.size(), 2) == Z_OK) {
    held_ = deflated.substr(0, size);
  } else {
    entry_.flags &= ~ExtentEntry::kIsDeflated;
  }
}

}  // namespace wordwarp::io
