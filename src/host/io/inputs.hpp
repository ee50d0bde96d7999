#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/byte_stream.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::io {

struct Input {
  ByteStream stream;  ///< Decompressed.
  /// The user named this very file, rather than a folder or archive around it.
  bool named_directly = false;
  /// If the input is only a part of a file: where the part starts. Its bytes are then as they lie
  /// on disk, and not decompressed.
  std::optional<std::uint64_t> part_offset;
};

/// The files under the paths, whole: paths in the order given, and folders in the order of names.
std::vector<FilePart> list_files(std::span<const std::string> paths, const Context& context);

/// Whether all the paths are files and folders, which unlike a pipe another process can read too.
bool can_be_read_again(std::span<const std::string> paths);

/// Opens files in turn, and the members of archives in the order of names.
class Inputs {
 public:
  Inputs(std::span<const FilePart> files, const Context& context);
  /// Lists the folders now, so that a wrong path fails before any work.
  Inputs(std::span<const std::string> paths, const Context& context)
      : Inputs(list_files(paths, context), context) {}
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;
  ~Inputs() = default;

  std::optional<Input> next();

  /// The bytes read so far and the size of all the files, both as they lie on disk. The total is 0
  /// if there is a pipe among them.
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }
  [[nodiscard]] std::uint64_t total_bytes() const { return total_bytes_; }

 private:
  struct Pending {
    FilePart file;
    /// For an archive's member: how deep it lies, and what holds its bytes.
    int depth = 0;
    std::shared_ptr<const Spool> spool;
  };

  const Context* context_;
  std::vector<Pending> pending_;  ///< The next one is last.
  std::uint64_t bytes_read_ = 0;
  std::uint64_t total_bytes_ = 0;
};

/// For each file of `list_files`, a number that changes when the file is written. Returns nothing
/// if there is a pipe among them.
std::optional<std::vector<std::uint64_t>> fingerprints(std::span<const std::string> paths);

/// Whether the existing `file` is one of `paths`, or a text file in one of their folders.
bool is_read_as_text(const std::string& file, std::span<const std::string> paths);

}  // namespace wordwarp::io
