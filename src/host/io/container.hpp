#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/spool.hpp"
#include "wordwarp/context.hpp"
#include "wordwarp/output_file.hpp"

struct XXH3_state_s;

/// The envelope of every format of the project's own; docs/formats.md describes it.
namespace wordwarp::io {

struct FileKind {
  std::uint32_t number;
  std::uint32_t version;
  /// For messages: "an index", and what to do about a bad one.
  std::string_view name;
  std::string_view remedy;
};

/// Writes sections one after another, so a large one need never be whole in memory.
class ContainerWriter {
 public:
  using Sink = std::function<void(std::string_view)>;

  ContainerWriter(Sink sink, const FileKind& kind);
  ContainerWriter(OutputFile& file, const FileKind& kind)
      : ContainerWriter([&file](std::string_view bytes) { file.write(bytes); }, kind) {}

  void append(std::string_view bytes);
  void end_section();
  void add_section(std::string_view bytes) {
    append(bytes);
    end_section();
  }
  /// The caller then commits the file.
  void finish();

 private:
  Sink sink_;
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> hash_;
  std::uint64_t header_checksum_ = 0;
  std::uint64_t section_bytes_ = 0;
  std::vector<std::uint64_t> table_;
};

/// Whether a regular file starts as one does.
bool is_container(const std::string& path);

/// A mapped container. Opening checks its header, table and length, in constant time.
class Container {
 public:
  Container(const std::string& path, const FileKind& kind, std::size_t sections);
  /// Seals the spool, which holds all that a writer wrote.
  Container(std::shared_ptr<Spool> spool, const FileKind& kind, std::size_t sections);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Aligned to 64 bytes. Its contents are unchecked, and must not be trusted.
  [[nodiscard]] std::string_view section(std::size_t number) const {
    return sections_.at(number).bytes;
  }
  [[nodiscard]] std::uint64_t size() const { return bytes_.size(); }

  /// For a scan. After every so many bytes the process lets go of the file's pages, which stay in
  /// the system's cache, so a file far larger than memory never counts as resident.
  void note_scanned(std::uint64_t bytes) const;

  /// Checks every byte against its checksum.
  void verify(const Context& context) const;
  [[noreturn]] void throw_damaged(std::string_view where) const;

 private:
  struct Section {
    std::string_view bytes;
    std::uint64_t checksum;
  };

  void map();
  void check_header() const;
  void read_table(std::size_t sections);

  std::string path_;
  FileKind kind_;
  std::shared_ptr<void> mapping_;
  /// Null unless a file is mapped.
  std::shared_ptr<std::atomic<std::uint64_t>> scanned_;
  std::string_view bytes_;
  std::vector<Section> sections_;
};

}  // namespace wordwarp::io
