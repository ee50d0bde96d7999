#include "wordwarp/output_file.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>

#include "support/helpers.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

TEST(OutputFile, ChangesNothingUntilCommitted) {
  const test::Folder folder;
  const std::string path = folder.write("out", "old");
  OutputFile(path).write(std::string(3'000'000, 'x'));
  EXPECT_EQ(folder.read("out"), "old");
  EXPECT_EQ(folder.list(), Names{"out"});

  OutputFile file(path);
  file.reserve(5'000'000);
  file.write("new");
  file.commit();
  EXPECT_EQ(folder.read("out"), "new");
  EXPECT_EQ(folder.list(), Names{"out"});
}

TEST(OutputFile, NeverTakesThePlaceOfAClosedStandardError) {
  const test::Folder folder;
  const int saved = dup(STDERR_FILENO);
  close(STDERR_FILENO);
  OutputFile file(folder.path("out"));
  const ssize_t noted = write(STDERR_FILENO, "a note", 6);
  file.write("data");
  file.commit();
  dup2(saved, STDERR_FILENO);
  close(saved);
  EXPECT_EQ(noted, -1);
  EXPECT_EQ(folder.read("out"), "data");
}

TEST(OutputFile, KeepsALinkAndThePermissions) {
  const test::Folder folder;
  const auto owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("real", "old"), owner_only);
  fs::create_symlink("real", folder.path("link"));
  OutputFile file(folder.path("link"));
  file.write("new");
  file.commit();
  EXPECT_TRUE(fs::is_symlink(folder.path("link")));
  EXPECT_EQ(folder.read("real"), "new");
  EXPECT_EQ(fs::status(folder.path("real")).permissions(), owner_only);
}

TEST(OutputFile, NeverReplacesAnInputUnderAnyName) {
  const test::Folder folder;
  const std::string text = folder.write("texts/a.txt", "words");
  fs::create_hard_link(text, folder.path("alias"));
  EXPECT_THROW(OutputFile(text, Names{text}), UsageError);
  EXPECT_THROW(OutputFile(folder.path("alias"), Names{text}), UsageError);
  EXPECT_THROW(OutputFile(text, Names{folder.path("texts")}), UsageError);
}

TEST(OutputFile, MayReplaceABinaryFileInAnInputFolder) {
  const test::Folder folder;
  const std::string vectors = folder.write("vectors.bin", std::string(100, '\0'));
  EXPECT_NO_THROW(OutputFile(vectors, Names{folder.path()}));
}

TEST(OutputFile, SaysWhatIsWrongWithADestination) {
  const test::Folder folder;
  EXPECT_CONTAINS(test::error_of([&] { OutputFile(folder.path("no/out")); }), "/no does not exist");
  EXPECT_CONTAINS(test::error_of([&] { OutputFile(folder.path()); }), "it is a folder");
  OutputFile full("/dev/full");
  full.write("x");
  EXPECT_CONTAINS(test::error_of([&] { full.commit(); }), "the disk is full");
}

}  // namespace
}  // namespace wordwarp
