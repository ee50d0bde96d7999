#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/stretch.hpp"
#include "io/spool.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::io {

/// Bytes that are read once, front to back.
class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  /// Fills the start of `out`, and returns how much. Only the end gives 0.
  virtual std::size_t read(std::span<char> out) = 0;
};

/// A named source that can be looked into before it is read.
class ByteStream {
 public:
  ByteStream(std::string name, std::unique_ptr<ByteSource> source)
      : name_(std::move(name)), source_(std::move(source)) {}

  /// For messages: a path, or an archive's path and a member's.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The unread bytes at hand: at least `bytes` of them, unless the stream ends first.
  /// They stay valid until the next `peek` or `read`.
  std::string_view peek(std::size_t bytes);
  /// Passes over bytes that `peek` showed.
  void skip(std::size_t bytes) { start_ += bytes; }
  /// As `ByteSource::read`.
  std::size_t read(std::span<char> out);

 private:
  std::string name_;
  std::unique_ptr<ByteSource> source_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  bool ended_ = false;
};

/// A file, a pipe or "-". Waiting on a pipe can be cancelled. Bytes read are added to `*counter`.
ByteStream open_file(const std::string& path, const Context& context,
                     std::uint64_t* counter = nullptr);

ByteStream open_descriptor(const std::string& name, Descriptor file, const Context& context);

/// Bytes of a file that was listed, perhaps by another rank.
struct FilePart {
  std::string path;
  /// The user named this very file, rather than a folder around it.
  bool named_directly = false;
  /// The size of the whole file, or 0 for a pipe.
  std::uint64_t file_size = 0;
  base::Stretch bytes{0, file_size};

  [[nodiscard]] bool is_whole() const { return bytes.size() == file_size; }
};
/// Opens those bytes of the file. Unless the part is the whole file, the file must still have the
/// size that it was listed with.
ByteStream open_part(const FilePart& part, const Context& context,
                     std::uint64_t* counter = nullptr);

ByteStream open_bytes(std::string name, std::string_view bytes);
ByteStream open_spooled(std::string name, std::shared_ptr<const Spool> spool, std::uint64_t offset,
                        std::uint64_t size);

[[noreturn]] void throw_unreadable(const std::string& path, int error);

}  // namespace wordwarp::io
