#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

/// The envelope of every format of the project's own; docs/formats.md describes it.
///
/// A container is a header and one or more volumes, each of which is some extents and a table of
/// them. An extent belongs to a named section: it cuts that section at some offset, and continues
/// it from there. So a file grows by a volume, and nothing that was written is ever changed.
namespace wordwarp::io {

struct FileKind {
  std::uint32_t number;
  std::uint32_t version;
  /// For messages: "an index", and what to do about a bad one.
  std::string_view name;
  std::string_view remedy;
  /// The names of the sections of version 1, which stored only their order.
  std::span<const std::string_view> first_sections;
};

/// The high byte and the line end reveal a file that a transfer in text mode has changed.
inline constexpr std::string_view kContainerMagic = "\x89WWARP\r\n";
inline constexpr std::string_view kVolumeMagic = "WWARPEND";

struct ContainerHeader {
  std::array<char, 8> magic{};
  std::uint32_t kind = 0;
  std::uint32_t version = 0;
  /// Where the last whole volume ends. It is 0 in a file that was written in one pass.
  std::uint64_t length = 0;
  /// If this is 1, what follows `length` is an unfinished volume, and is ignored.
  std::uint64_t is_growing = 0;
  std::array<std::uint64_t, 3> zeros{};
  std::uint64_t checksum = 0;

  static ContainerHeader make(const FileKind& kind, std::uint64_t length = 0,
                              bool is_growing = false);
  [[nodiscard]] std::uint64_t expected_checksum() const;
  bool operator==(const ContainerHeader&) const = default;
};
static_assert(sizeof(ContainerHeader) == 64);

/// A row of a volume's table, which describes one extent. The section's name follows it.
struct ExtentEntry {
  enum Flag : std::uint16_t {
    /// A reader that does not know the section must refuse the file.
    kIsRequired = 1,
    kIsDeflated = 2,
  };
  static constexpr std::uint64_t kMostDeflatedBytes = std::uint64_t{1} << 20;

  /// Where the extent goes in its section, and how long it is there.
  std::uint64_t at;
  std::uint64_t size;
  std::uint64_t stored_size;
  /// The checksum of the extent's padding and stored bytes.
  std::uint64_t checksum;
  /// The number of zeros before the stored bytes.
  std::uint32_t padding;
  std::uint16_t flags;
  std::uint16_t name_size;
};
static_assert(sizeof(ExtentEntry) == 40);

std::uint64_t checksum_of(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace wordwarp::io
