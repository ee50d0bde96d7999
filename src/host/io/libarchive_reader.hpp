#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/byte_stream.hpp"

struct archive;
struct archive_entry;

namespace wordwarp::io {

[[noreturn]] void throw_damaged(const std::string& name, std::string_view kind,
                                std::string_view cause);

/// Feeds a stream to libarchive, and turns its failures into exceptions.
class LibarchiveReader {
 public:
  /// `configure` enables formats and filters. `kind` names them in messages.
  LibarchiveReader(ByteStream input, std::string_view kind, int (*configure)(archive*));
  LibarchiveReader(const LibarchiveReader&) = delete;
  LibarchiveReader& operator=(const LibarchiveReader&) = delete;
  ~LibarchiveReader() = default;

  /// Returns the next member's header, or null at the end.
  archive_entry* next_entry();
  std::size_t read(std::span<char> out);

  /// Reads the input to its end, and returns how many bytes of it libarchive left unused.
  std::uint64_t drain();
  /// The last 128 KiB or more of the input that was read, with all that `drain` found unused if
  /// that is under 256 MiB.
  [[nodiscard]] std::string_view tail() const { return tail_; }
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string_view next_block(bool keeps_tail = false);
  [[noreturn]] void fail_as_libarchive_says() const;

  ByteStream input_;
  std::string_view kind_;
  std::string tail_;
  std::uint64_t supplied_ = 0;
  std::exception_ptr input_error_;
  std::unique_ptr<archive, int (*)(archive*)> handle_;
};

}  // namespace wordwarp::io
