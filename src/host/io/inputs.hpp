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
};

/// Walks paths in the order given, and folders and archives in the order of names.
class Inputs {
 public:
  /// Lists the folders now, so that a wrong path fails before any work.
  Inputs(std::span<const std::string> paths, const Context& context);
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;
  ~Inputs() = default;

  std::optional<Input> next();

  /// Bytes taken from the files as they lie on disk, and all there are; 0 with a pipe among them.
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }
  [[nodiscard]] std::uint64_t total_bytes() const { return total_bytes_; }

 private:
  struct Pending {
    std::string name;
    bool named_directly = false;
    /// For an archive's member: how deep it lies, and where its bytes are.
    int depth = 0;
    std::shared_ptr<const Spool> spool;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  const Context* context_;
  std::vector<Pending> pending_;  ///< The next one is last.
  std::uint64_t bytes_read_ = 0;
  std::uint64_t total_bytes_ = 0;
};

/// Changes when a file under the paths is added, removed or written. None if there is a pipe.
std::optional<std::uint64_t> fingerprint(std::span<const std::string> paths);

/// Whether the existing `file` is one of `paths`, or a text file in one of their folders.
bool is_read_as_text(const std::string& file, std::span<const std::string> paths);

}  // namespace wordwarp::io
