#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/container.hpp"
#include "io/container_writer.hpp"
#include "io/descriptor.hpp"

namespace wordwarp::io {

/// Adds a volume to a container in place, wholly or not at all. The header says where the file
/// ends until the new volume is on the disk, so readers and crashes see only the old file or the
/// new one. The caller keeps other writers away, and the file must be in the kind's own version.
class ContainerGrowth {
 public:
  ContainerGrowth(const Container& old, const FileKind& kind);
  ContainerGrowth(const ContainerGrowth&) = delete;
  ContainerGrowth& operator=(const ContainerGrowth&) = delete;
  /// Without a `commit`, what was written is taken away again.
  ~ContainerGrowth();

  [[nodiscard]] ContainerWriter& writer() { return writer_; }
  /// Makes the new volume part of the file. Call it after the writer's `finish`.
  void commit();

 private:
  void write(std::string_view bytes);
  void flush();
  [[nodiscard]] bool write_header(const ContainerHeader& header) const;
  /// Marks the file as growing, and cuts off whatever follows its old end.
  [[nodiscard]] bool go_back_to_old_end() const;
  [[noreturn]] void fail() const;

  const Container* old_;
  FileKind kind_;
  Descriptor file_;
  std::uint64_t length_;
  std::string buffer_;
  bool is_unfinished_ = false;
  ContainerWriter writer_;
};

}  // namespace wordwarp::io
