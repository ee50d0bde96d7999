#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace wordwarp {

/// Receives output, one part after another.
using TextSink = std::function<void(std::string_view)>;

/// A file that appears whole or not at all. Open it before the work starts, so that a bad
/// destination costs nothing. Pipes, devices and "-" (standard output) are written directly.
class OutputFile {
 public:
  /// Throws `OutputError` if `path` cannot be written, as the other members do if a write fails.
  /// Throws `UsageError` if it would overwrite one of `inputs`, or a text file in one of their
  /// folders. Empty names among `inputs` are ignored.
  explicit OutputFile(const std::string& path, std::span<const std::string> inputs = {});
  OutputFile(OutputFile&&) noexcept;
  OutputFile& operator=(OutputFile&&) noexcept;
  /// Without a `commit`, what was written is discarded.
  ~OutputFile();

  /// Reserves room on the disk, so that a full disk fails now and not after the work.
  void reserve(std::uint64_t bytes);
  void write(std::string_view bytes);
  /// Gets what was written onto the disk, after which a full disk cannot fail the commit.
  void sync();
  /// Syncs, and puts the file in place of the old one.
  void commit();

  /// Returns a temporary name, under which other processes may add to the file until the commit.
  /// Nothing more may be written through this object. Throws `UsageError` for a pipe or a device.
  std::string share();
  /// Opens a file that another process has shared, to write from its first byte. The result's
  /// `commit` only syncs.
  static OutputFile join(const std::string& shared_name);

 private:
  class Impl;
  explicit OutputFile(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace wordwarp
