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

/// Whether a regular file starts as one does.
bool is_container(const std::string& path);

/// A mapped container. Opening checks its header, its tables and its length, and reads no section.
/// Sections that are never asked for are ignored, so later versions may add some.
class Container {
 public:
  Container(const std::string& path, const FileKind& kind);
  /// Seals the spool, which holds all that a writer wrote.
  Container(std::shared_ptr<Spool> spool, const FileKind& kind);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Descriptor& descriptor() const { return shared_->file; }
  [[nodiscard]] const ContainerHeader& header() const { return header_; }
  [[nodiscard]] std::uint64_t size() const { return bytes_.size(); }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] std::size_t volumes() const { return volumes_; }

  /// Empty if there is none. It is aligned to 16 bytes, and 8 more may be read after its end.
  /// Its contents are unchecked, and must not be trusted. Threads may ask at once.
  [[nodiscard]] std::string_view section(std::string_view name) const;
  /// By its place in the kind's `first_sections`.
  [[nodiscard]] std::string_view section(std::size_t number) const {
    return section(kind_.first_sections[number]);
  }
  [[nodiscard]] std::uint64_t size_of(std::string_view name) const;

  /// For a scan. After every so many bytes the process lets go of the file's pages, which stay in
  /// the system's cache, so a file far larger than memory never counts as resident.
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
  using Table = std::vector<std::pair<std::string_view, PieceEntry>>;

  void map();
  void check_header() const;
  void find_end();
  void read_first_table();
  void read_volumes();
  /// Takes the last volume off the bytes.
  Table take_table(std::string_view& volumes) const;
  void add_piece(std::string_view name, const PieceEntry& entry, std::uint64_t offset);
  [[noreturn]] void throw_truncated() const;

  std::string path_;
  FileKind kind_;
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::shared_ptr<void> mapping_;
  std::string_view bytes_;
  ContainerHeader header_;
  std::size_t volumes_ = 1;
  std::map<std::string_view, std::vector<SectionPiece>> sections_;
  std::vector<CheckedBytes> checked_;
};

}  // namespace wordwarp::io
