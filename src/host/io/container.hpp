#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "io/container_format.hpp"
#include "io/joined_section.hpp"
#include "io/spool.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::io {

/// Whether the path is a regular file that starts with a container's magic bytes.
bool is_container(const std::string& path);

/// A mapped container. Opening checks its header, its tables and its length, and reads no section.
/// Sections that are never asked for are ignored, so later versions may add some.
class Container {
 public:
  Container(const std::string& path, const FileKind& kind);
  /// Opens a container that a `ContainerWriter` wrote into a spool, and seals the spool.
  Container(std::shared_ptr<Spool> spool, const FileKind& kind);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Descriptor& descriptor() const { return shared_->file; }
  [[nodiscard]] const ContainerHeader& header() const { return header_; }
  [[nodiscard]] std::uint64_t size() const { return bytes_.size(); }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] std::size_t volumes() const { return volumes_; }

  /// A section's bytes, or none if there is no such section. They are aligned to 16 bytes, and 8
  /// more may be read after their end. They are unchecked, and must not be trusted. Threads may ask
  /// at once.
  [[nodiscard]] std::string_view section(std::string_view name) const;
  /// The same for a section that is given by its place in the kind's `first_sections`.
  [[nodiscard]] std::string_view section(std::size_t number) const {
    return section(kind_.first_sections[number]);
  }
  [[nodiscard]] std::uint64_t size_of(std::string_view name) const;

  /// A scan reports here how much it has read. Now and then the process lets go of the file's
  /// pages, which stay in the system's cache, so a file far larger than memory never counts as
  /// resident.
  void note_scanned(std::uint64_t bytes) const;

  /// Checks every byte against its checksum.
  void verify(const Context& context) const;
  [[noreturn]] void throw_damaged(std::string_view where) const;

 private:
  struct Shared {
    Descriptor file;
    std::atomic<std::uint64_t> scanned = 0;
    std::mutex mutex;
    std::map<std::string, JoinedSection, std::less<>> joined;
  };
  struct CheckedBytes {
    std::string_view section;
    std::string_view bytes;
    std::uint64_t checksum;
  };
  using Table = std::vector<std::pair<std::string_view, ExtentEntry>>;

  void map();
  void check_header() const;
  void find_end();
  void read_first_table();
  void read_volumes();
  /// Removes the last volume from `volumes`, and returns its table.
  Table take_table(std::string_view& volumes) const;
  void add_extent(std::string_view name, const ExtentEntry& entry, std::uint64_t offset);
  [[noreturn]] void throw_truncated() const;

  std::string path_;
  FileKind kind_;
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::shared_ptr<void> mapping_;
  std::string_view bytes_;
  ContainerHeader header_;
  std::size_t volumes_ = 1;
  std::map<std::string_view, std::vector<SectionExtent>> sections_;
  std::vector<CheckedBytes> checked_;
};

}  // namespace wordwarp::io
