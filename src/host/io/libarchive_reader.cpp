#include "io/libarchive_reader.hpp"

#include <archive.h>
#include <fmt/core.h>

#include <new>

#include "wordwarp/error.hpp"

namespace wordwarp::io {
namespace {

constexpr std::size_t kArchiveBlockBytes = std::size_t{128} << 10;

}  // namespace

void throw_damaged(const std::string& name, std::string_view kind, std::string_view cause) {
  throw InputError(
      fmt::format("{}: the {} data is truncated or damaged ({}); copy or download "
                  "the file again",
                  name, kind, cause));
}

LibarchiveReader::LibarchiveReader(ByteStream input, std::string_view kind,
                                   int (*configure)(archive*))
    : input_(std::move(input)), kind_(kind), handle_(archive_read_new(), archive_read_free) {
  if (!handle_) throw std::bad_alloc();
  if (configure(handle_.get()) != ARCHIVE_OK) {
    throw InputError(fmt::format("{}: this system's libarchive cannot read {}; unpack it first",
                                 input_.name(), kind_));
  }
  const auto supply = [](archive*, void* self, const void** block) -> la_ssize_t {
    auto& reader = *static_cast<LibarchiveReader*>(self);
    try {
      const std::string_view bytes = reader.next_block();
      *block = bytes.data();
      return static_cast<la_ssize_t>(bytes.size());
    } catch (...) {  // An exception must not pass through C.
      reader.input_error_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  if (archive_read_open(handle_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK) {
    fail_as_libarchive_says();
  }
}

archive_entry* LibarchiveReader::next_entry() {
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(handle_.get(), &entry);
  if (status == ARCHIVE_EOF && !input_error_) return nullptr;
  // A warning here is about converting a name to the locale's character set.
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail_as_libarchive_says();
  return entry;
}

std::size_t LibarchiveReader::read(std::span<char> out) {
  const la_ssize_t count = archive_read_data(handle_.get(), out.data(), out.size());
  if (count < 0 || input_error_) fail_as_libarchive_says();
  return static_cast<std::size_t>(count);
}

std::uint64_t LibarchiveReader::drain() {
  constexpr std::size_t kMostKept = std::size_t{256} << 20;
  while (!next_block(tail_.size() < kMostKept).empty()) {
  }
  return supplied_ - static_cast<std::uint64_t>(archive_filter_bytes(handle_.get(), -1));
}

std::string_view LibarchiveReader::next_block(bool keeps_tail) {
  const std::string_view block = input_.peek(kArchiveBlockBytes);
  input_.skip(block.size());
  supplied_ += block.size();
  if (!keeps_tail && tail_.size() > kArchiveBlockBytes)
    tail_.erase(0, tail_.size() - kArchiveBlockBytes);
  tail_.append(block);
  return block;
}

void LibarchiveReader::fail(std::string_view cause) const {
  throw_damaged(input_.name(), kind_, cause);
}

void LibarchiveReader::fail_as_libarchive_says() const {
  if (input_error_) std::rethrow_exception(input_error_);
  const char* cause = archive_error_string(handle_.get());
  const std::string_view line = cause != nullptr ? cause : "it ends too soon";
  fail(line.substr(0, line.find('\n')));
}

}  // namespace wordwarp::io
