#include "io/container_format.hpp"

#include <xxhash.h>

#include "base/bytes.hpp"

namespace wordwarp::io {

ContainerHeader ContainerHeader::make(const FileKind& kind, std::uint64_t length, bool is_growing) {
  ContainerHeader header{{}, kind.number, kind.version, length, is_growing ? 1U : 0U};
  kContainerMagic.copy(header.magic.data(), header.magic.size());
  header.checksum = header.expected_checksum();
  return header;
}

std::uint64_t ContainerHeader::expected_checksum() const {
  return checksum_of(base::bytes_of(std::span(this, 1)).substr(0, sizeof *this - sizeof checksum));
}

std::uint64_t checksum_of(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace wordwarp::io
