#include "io/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstring>
#include <filesystem>
#include <map>

#include "base/context.hpp"
#include "io/file_kinds.hpp"
#include "io/libarchive_reader.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::io {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::size_t kTarBlock = 512;
constexpr std::uint64_t kSpoolMemoryBytes = std::uint64_t{16} << 20;
constexpr std::string_view kNoEnd = "its end marker is missing";
constexpr std::string_view kZipEnd = "PK\5\6";

bool is_zip(std::string_view head) {
  return head.starts_with("PK\3\4") || head.starts_with(kZipEnd);
}

/// Goes by the header's checksum, since the oldest form of tar has no magic number.
bool is_tar(std::string_view head) {
  constexpr std::size_t kMagicAt = 257;
  constexpr std::size_t kSumAt = 148;
  constexpr std::size_t kSumBytes = 8;
  if (head.size() < kMagicAt + 8) return false;
  const std::string_view magic = head.substr(kMagicAt, 8);
  if (magic.starts_with("ustar\0"sv) || magic == "ustar  \0"sv) return true;
  if (head.size() < kTarBlock) return false;
  unsigned sum = kSumBytes * ' ';
  for (std::size_t i = 0; i < kTarBlock; ++i) {
    if (i < kSumAt || i >= kSumAt + kSumBytes) sum += static_cast<unsigned char>(head[i]);
  }
  return head.substr(kSumAt).starts_with(fmt::format("{:06o}{}", sum, '\0'));
}

int as_tar(archive* handle) {
  archive_read_support_format_tar(handle);
  return archive_read_set_options(handle, "tar:read_concatenated_archives");
}

/// libarchive takes an archive that is cut between two members for a whole one.
void check_tar_end(LibarchiveReader& reader) {
  reader.drain();
  if (!reader.tail().ends_with(std::string(2 * kTarBlock, '\0'))) reader.fail(kNoEnd);
}

template <typename Number>
Number number_at(std::string_view bytes, std::size_t at) {
  Number number{};
  std::memcpy(&number, bytes.data() + at, sizeof number);
  return number;
}

/// libarchive stops at a zip's directory, and sees neither its end nor a second zip after it.
/// Returns the input from the directory on.
std::string_view check_zip_end(LibarchiveReader& reader, const std::string& name) {
  constexpr std::size_t kEndBytes = 22;
  constexpr std::size_t kDirectorySizeAt = 12;
  constexpr std::uint64_t kZip64RecordBytes = 76;
  const std::uint64_t unread = reader.drain();
  const std::string_view tail = reader.tail();
  const std::string_view end = tail.substr(std::min(tail.size(), tail.rfind(kZipEnd)));
  if (end.size() < kEndBytes) reader.fail(kNoEnd);
  const auto directory_bytes = number_at<std::uint32_t>(end, kDirectorySizeAt);
  if (unread > directory_bytes + kZip64RecordBytes + end.size()) {
    throw InputError(name + " is several zip files joined together; give them separately");
  }
  return unread <= tail.size() ? tail.substr(tail.size() - unread) : "";
}

/// Lists a zip's symbolic links. Only its directory tells them from files that hold a path.
std::vector<std::string> links_in_zip(std::string_view directory) {
  constexpr std::size_t kSystemAt = 5;
  constexpr std::size_t kLengthsAt = 28;  // Of the name, the extra fields and the comment.
  constexpr std::size_t kModeAt = 40;
  constexpr std::size_t kNameAt = 46;
  constexpr char kUnix = 3;
  std::vector<std::string> names;
  while (directory.size() >= kNameAt && directory.starts_with("PK\1\2")) {
    const auto [name, extra, comment] =
        number_at<std::array<std::uint16_t, 3>>(directory, kLengthsAt);
    if (directory[kSystemAt] == kUnix && S_ISLNK(number_at<std::uint16_t>(directory, kModeAt)))
      names.emplace_back(directory.substr(kNameAt, name));
    directory.remove_prefix(std::min(directory.size(), kNameAt + name + extra + comment));
  }
  return names;
}

/// libarchive drops a UTF-8 name that the thread's locale cannot spell, as "C" cannot.
class Utf8Locale {
 public:
  Utf8Locale() : utf8_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(utf8_)) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    uselocale(before_);
    if (utf8_ != nullptr) freelocale(utf8_);
  }

 private:
  locale_t utf8_;
  locale_t before_;
};

fs::path member_path(const char* name) {
  return fs::path(name != nullptr ? name : "unnamed").lexically_normal().relative_path();
}

/// Appends the current member to `contents`, and returns the member's size.
std::uint64_t copy_member(LibarchiveReader& reader, std::span<char> block, Spool& contents,
                          const Context& context) {
  const std::uint64_t before = contents.size();
  while (const std::size_t count = reader.read(block)) {
    base::throw_if_cancelled(context);
    if (context.on_unpacked) context.on_unpacked(count);
    contents.append({block.data(), count});
  }
  return contents.size() - before;
}

}  // namespace

bool is_archive(ByteStream& stream) {
  const std::string_view head = stream.peek(kTarBlock);
  return is_zip(head) ? !is_office_zip(stream.name(), head) : is_tar(head);
}

UnpackedArchive unpack_archive(ByteStream stream, const Context& context) {
  const Utf8Locale locale;
  const std::string name = stream.name();
  const bool zip = is_zip(stream.peek(4));
  LibarchiveReader reader(std::move(stream), zip ? "zip" : "tar",
                          zip ? archive_read_support_format_zip_streamable : as_tar);
  auto contents = std::make_shared<Spool>(kSpoolMemoryBytes, context.temp_directory);
  std::multimap<fs::path, UnpackedArchive::Member> by_path;
  std::vector<char> block(std::size_t{256} << 10);

  while (archive_entry* entry = reader.next_entry()) {
    const fs::path path = member_path(archive_entry_pathname(entry));
    if (std::any_of(path.begin(), path.end(), is_hidden)) continue;
    if (archive_entry_is_encrypted(entry) != 0) {
      throw InputError(fmt::format("{} is protected by a password; unpack it first", name));
    }
    UnpackedArchive::Member member{path.string(), contents->size()};
    if (const char* original = archive_entry_hardlink(entry)) {
      const auto found = by_path.find(member_path(original));
      if (found == by_path.end()) continue;
      member.offset = found->second.offset;
      member.size = found->second.size;
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
      member.size = copy_member(reader, block, *contents, context);
    } else {
      continue;
    }
    by_path.emplace(path, std::move(member));
  }
  if (zip) {
    for (const std::string& link : links_in_zip(check_zip_end(reader, name)))
      by_path.erase(member_path(link.c_str()));
  } else {
    check_tar_end(reader);
  }

  UnpackedArchive unpacked{.contents = std::move(contents)};
  for (auto& [path, member] : by_path) unpacked.members.push_back(std::move(member));
  return unpacked;
}

}  // namespace wordwarp::io
