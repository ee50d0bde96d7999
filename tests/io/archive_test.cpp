#include <archive.h>
#include <archive_entry.h>
#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <utility>

#include "io/inputs.hpp"
#include "support/helpers.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::io {
namespace {

using Members = std::vector<std::pair<std::string, std::string>>;

std::string pack(const char* format, const char* filter, const Members& members) {
  std::string bytes(1 << 16, '\0');
  std::size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_by_name(writer, format);
  if (filter != nullptr) archive_write_add_filter_by_name(writer, filter);
  archive_write_set_bytes_per_block(writer, 0);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, text] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(text));
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

std::string read_all(const std::string& bytes) {
  const test::Folder folder;
  const Context context;
  Inputs inputs(std::array{folder.write("file", bytes)}, context);
  std::string text;
  while (auto input = inputs.next())
    text += input->stream.peek(std::numeric_limits<std::size_t>::max());
  return text;
}

TEST(Compression, EveryTruncationIsAnError) {
  const std::string text = test::repeat("the quick brown fox ", 40) + "jumps";
  for (const char* filter : {"gzip", "bzip2", "xz", "zstd"}) {
    const std::string whole = pack("raw", filter, {{"", text}});
    EXPECT_EQ(read_all(whole + whole), text + text) << filter;
    EXPECT_EQ(read_all(pack("raw", filter, {{"", ""}})), "") << filter;
    EXPECT_THROW(read_all(whole + "plain text after it"), InputError) << filter;
    for (std::size_t size = 10; size < whole.size(); ++size) {
      EXPECT_THROW(read_all(whole.substr(0, size)), InputError) << filter << " cut to " << size;
      EXPECT_THROW(read_all(whole + whole.substr(0, size)), InputError) << filter << " " << size;
    }
  }
}

TEST(Compression, NoFlippedByteChangesTheTextUnnoticed) {
  const std::string text = test::repeat("the quick brown fox ", 40) + "jumps";
  for (const char* filter : {"gzip", "bzip2", "xz"}) {
    const std::string whole = pack("raw", filter, {{"", text}});
    for (std::size_t at = 10; at < whole.size(); ++at) {
      std::string damaged = whole;
      damaged[at] ^= 0x10;
      std::string read = text;
      test::error_of([&] { read = read_all(damaged); });
      EXPECT_EQ(read, text) << filter << " at " << at;
    }
  }
}

TEST(Archive, IsReadAsAFolderAndEveryTruncationIsAnError) {
  const Members members{
      {"b.txt", "third "}, {".git/x", "hidden "}, {"a.txt", "second "}, {"./a/z.txt", "first "}};
  constexpr std::size_t kTarMagicEnd = 265;
  for (const auto& [format, filter, shortest] :
       {std::tuple<const char*, const char*, std::size_t>{"zip", nullptr, 4},
        {"ustar", nullptr, kTarMagicEnd},
        {"pax", "gzip", 2}}) {
    const std::string whole = pack(format, filter, members);
    EXPECT_EQ(read_all(whole), "first second third ") << format;
    for (std::size_t size = shortest; size < whole.size();
         size += size < 700 || size % 512 > 500 ? 1 : 7) {
      EXPECT_THROW(read_all(whole.substr(0, size)), InputError) << format << " cut to " << size;
    }
  }
}

TEST(Archive, JoinedWithCatLosesNothingSilently) {
  const auto joined = [](const char* format) {
    return pack(format, nullptr, {{"a", "one "}}) + pack(format, nullptr, {{"b", "two"}});
  };
  EXPECT_EQ(read_all(joined("ustar")), "one two");
  EXPECT_CONTAINS(test::error_of([&] { read_all(joined("zip")); }), "give them separately");
}

TEST(Archive, MayHoldCompressedFilesAndArchives) {
  const std::string inner = pack("zip", nullptr, {{"x", "deep "}});
  EXPECT_EQ(read_all(pack("ustar", "xz",
                          {{"1.zip", inner}, {"2.gz", pack("raw", "gzip", {{"", "packed"}})}})),
            "deep packed");
}

}  // namespace
}  // namespace wordwarp::io
