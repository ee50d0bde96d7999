#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace wordwarp {

/// Takes output piece by piece.
using TextSink = std::function<void(std::string_view)>;

/// A file that appears whole or not at all. Open it before the work starts, so that a bad
/// destination costs nothing. Pipes, devices and "-" (standard output) are written directly.
class OutputFile {
 public:
  /// Refuses a `path` that is one of `inputs`, or an existing file in one of their folders.
  /// Empty names among them are passed over.
  explicit OutputFile(const std::string& path, std::span<const std::string> inputs = {});
  OutputFile(OutputFile&&) noexcept;
  OutputFile& operator=(OutputFile&&) noexcept;
  /// Without a `commit`, what was written is discarded.
  ~OutputFile();

  /// Fails now if the disk has no room for that many bytes.
  void reserve(std::uint64_t bytes);
  void write(std::string_view bytes);
  /// Gets what was written onto the disk, after which a full disk cannot fail the commit.
  void sync();
  /// Syncs, and puts the file in place of the old one.
  void commit();

  /// Gives a temporary name, under which other processes may add to the file until the commit.
  /// Nothing more may be written through this object.
  std::string share();
  /// Writes the start of a file that another process has shared. Its commit only syncs.
  static OutputFile join(const std::string& shared_name);

 private:
  class Impl;
  explicit OutputFile(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace wordwarp
