#include "io/decompress.hpp"

#include <archive.h>
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <new>

#include "io/libarchive_reader.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kGzipMagic = "\x1F\x8B";
constexpr int kMaxLayers = 8;
constexpr std::string_view kForeignTail = "other bytes follow its end";

/// zlib, since libarchive does not check gzip's CRC.
class GzipSource final : public ByteSource {
 public:
  explicit GzipSource(ByteStream input) : input_(std::move(input)) {
    constexpr int kExpectGzipHeader = 16;
    if (inflateInit2(&zlib_, MAX_WBITS + kExpectGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~GzipSource() override { inflateEnd(&zlib_); }

  std::size_t read(std::span<char> out) override {
    const auto room = static_cast<uInt>(std::min<std::size_t>(out.size(), 1U << 30));
    zlib_.next_out = reinterpret_cast<Bytef*>(out.data());
    zlib_.avail_out = room;
    while (zlib_.avail_out == room && (in_member_ || start_next_member())) {
      std::string_view bytes = input_.peek(1);
      if (bytes.size() < kRefillBelow) bytes = input_.peek(kBlockBytes);
      zlib_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
      zlib_.avail_in = static_cast<uInt>(bytes.size());
      const int status = inflate(&zlib_, Z_NO_FLUSH);
      input_.skip(bytes.size() - zlib_.avail_in);
      if (status != Z_OK && status != Z_STREAM_END) {
        throw_damaged(input_.name(), "gzip", zlib_.msg != nullptr ? zlib_.msg : "it ends too soon");
      }
      in_member_ = status == Z_OK;
    }
    return room - zlib_.avail_out;
  }

 private:
  static constexpr std::size_t kBlockBytes = std::size_t{128} << 10;
  static constexpr std::size_t kRefillBelow = std::size_t{8} << 10;

  bool start_next_member() {
    // Tape-style padding may follow a member.
    while (input_.peek(1).starts_with('\0')) input_.skip(1);
    const std::string_view next = input_.peek(kGzipMagic.size());
    if (next.empty()) return false;
    if (!next.starts_with(kGzipMagic)) throw_damaged(input_.name(), "gzip", kForeignTail);
    inflateReset(&zlib_);
    return true;
  }

  ByteStream input_;
  z_stream zlib_{};
  bool in_member_ = false;
};

class FilterSource final : public ByteSource {
 public:
  FilterSource(ByteStream input, std::string_view kind, int (*configure)(archive*))
      : reader_(std::move(input), kind, configure), has_data_(reader_.next_entry() != nullptr) {}

  std::size_t read(std::span<char> out) override {
    const std::size_t count = has_data_ ? reader_.read(out) : 0;
    // libarchive stops without a word at bytes that it does not know.
    if (count == 0 && reader_.drain() > 0) reader_.fail(kForeignTail);
    has_data_ = count > 0;
    return count;
  }

 private:
  LibarchiveReader reader_;
  bool has_data_;
};

template <int (*kEnableFilter)(archive*)>
int as_single_stream(archive* handle) {
  archive_read_support_format_empty(handle);
  archive_read_support_format_raw(handle);
  return kEnableFilter(handle);
}

bool is_bzip2(std::string_view head) {
  if (head.size() < 10 || !head.starts_with("BZh")) return false;
  return head.substr(4, 6) == "1AY&SY" || head.substr(4, 6) == "\x17\x72\x45\x38\x50\x90";
}

bool is_zstd(std::string_view head) {
  const bool skippable_frame =
      head.size() >= 4 && (head[0] & 0xF0) == 0x50 && head.substr(1, 3) == "\x2A\x4D\x18";
  return skippable_frame || head.starts_with("\x28\xB5\x2F\xFD");
}

/// Takes `stream` only if it is compressed.
std::unique_ptr<ByteSource> decompressor_for(ByteStream& stream) {
  const auto filter = [&](std::string_view kind, int (*configure)(archive*)) {
    return std::make_unique<FilterSource>(std::move(stream), kind, configure);
  };
  const std::string_view head = stream.peek(10);
  if (head.starts_with(kGzipMagic)) return std::make_unique<GzipSource>(std::move(stream));
  if (is_bzip2(head)) return filter("bzip2", as_single_stream<archive_read_support_filter_bzip2>);
  if (is_zstd(head)) return filter("zstd", as_single_stream<archive_read_support_filter_zstd>);
  if (head.starts_with("\3757zXZ\0"sv)) {
    return filter("xz", as_single_stream<archive_read_support_filter_xz>);
  }
  return nullptr;
}

}  // namespace

ByteStream decompressed(ByteStream stream) {
  const std::string name = stream.name();
  for (int layer = 0; layer <= kMaxLayers; ++layer) {
    std::unique_ptr<ByteSource> source = decompressor_for(stream);
    if (!source) return stream;
    stream = ByteStream(name, std::move(source));
  }
  throw InputError(
      fmt::format("{} is compressed more than {} times over; unpack it first", name, kMaxLayers));
}

}  // namespace wordwarp::io
