#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "io/container_format.hpp"
#include "wordwarp/output_file.hpp"

struct XXH3_state_s;

namespace wordwarp::io {

/// Writes one volume, extent after extent, so that a large section need never be whole in memory.
class ContainerWriter {
 public:
  using Sink = std::function<void(std::string_view)>;

  /// With an offset of 0 it starts a file. Otherwise it continues one of that length.
  ContainerWriter(Sink sink, const FileKind& kind, std::uint64_t offset = 0);
  ContainerWriter(OutputFile& file, const FileKind& kind)
      : ContainerWriter([&file](std::string_view bytes) { file.write(bytes); }, kind) {}

  /// Starts an extent at offset `at` of the named section. `ExtentEntry::kIsDeflated` is only a
  /// request, which is granted to small extents. Without this call an extent belongs to the next of
  /// the kind's `first_sections`.
  void begin_section(std::string_view name, std::uint64_t at = 0, std::uint16_t flags = 0);
  void append(std::string_view bytes);
  void end_section();
  void add_section(std::string_view bytes) {
    append(bytes);
    end_section();
  }
  /// Writes the volume's table. The caller then commits the file.
  void finish();

 private:
  void start_storing(std::uint64_t alignment);
  void store(std::string_view bytes);
  void emit(std::string_view bytes);
  void deflate_held();

  Sink sink_;
  FileKind kind_;
  std::uint64_t offset_;
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> hash_;
  std::size_t unnamed_sections_ = 0;
  std::string table_;

  std::string name_;
  ExtentEntry entry_{};
  /// An extent is held back until it is known whether it is a large one.
  std::string held_;
  bool is_storing_ = false;
};

}  // namespace wordwarp::io
