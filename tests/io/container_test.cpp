#include "io/container.hpp"

#include <gtest/gtest.h>

#include <array>
#include <map>

#include "io/container_growth.hpp"
#include "support/dice.hpp"
#include "support/helpers.hpp"

namespace wordwarp::io {
namespace {

constexpr std::array<std::string_view, 1> kNames{"known"};
constexpr FileKind kKind{9, 2, "a test file", "make another", kNames};

class StoredContainer : public testing::Test {
 protected:
  StoredContainer() {
    OutputFile file(path);
    ContainerWriter writer(file, kKind);
    writer.add_section("first");
    writer.finish();
    file.commit();
  }

  void add_volume(const std::function<void(ContainerWriter&)>& write) const {
    const Container old(path, kKind);
    ContainerGrowth growth(old, kKind);
    write(growth.writer());
    growth.writer().finish();
    growth.commit();
  }

  test::Folder folder;
  std::string path = folder.path("file");
};

TEST_F(StoredContainer, SectionsAreWhatTheirExtentsMakeOfAString) {
  test::Dice dice(1);
  std::map<std::string, std::string> expected{{"known", "first"}};
  const auto add_extent = [&](ContainerWriter& writer, const std::string& name) {
    std::string extent(dice.among({dice.below(50), dice.below(200'000), dice.below(1'200'000)}), 0);
    for (std::size_t i = 0; i < extent.size(); i += 1 + dice.below(500))
      extent[i] = static_cast<char>(1 + dice.below(100));
    std::string& whole = expected[name];
    whole.resize(
        dice.among({whole.size(), dice.below(whole.size() + 9000), whole.size() / 4096 * 4096}));
    writer.begin_section(name, whole.size(), dice.below(2) == 0 ? 0 : ExtentEntry::kIsDeflated);
    writer.append(std::string_view(extent).substr(0, extent.size() / 3));
    writer.add_section(std::string_view(extent).substr(extent.size() / 3));
    whole += extent;
  };
  for (int volume = 0; volume < 25; ++volume) {
    add_volume([&](ContainerWriter& writer) {
      for (int extent = 0; extent < 2; ++extent)
        add_extent(writer, dice.among({"known", "a", "b"}));
    });
    const Container container(path, kKind);
    container.verify({});
    for (const auto& [name, bytes] : expected)
      ASSERT_TRUE(container.section(name) == bytes) << volume << name;
  }
}

TEST_F(StoredContainer, AnUnknownSectionIsIgnoredUnlessItIsRequired) {
  add_volume([](ContainerWriter& writer) {
    writer.begin_section("later");
    writer.add_section("anything");
  });
  EXPECT_EQ(Container(path, kKind).section(0), "first");
  add_volume([](ContainerWriter& writer) {
    writer.begin_section("latest", 0, ExtentEntry::kIsRequired);
    writer.add_section("anything");
  });
  EXPECT_CONTAINS(test::error_of([&] { const Container refused(path, kKind); }),
                  "upgrade wordwarp");
}

TEST_F(StoredContainer, AReaderSeesOnlyWholeVolumes) {
  const std::string before = folder.read("file");
  const Container old(path, kKind);
  {
    ContainerGrowth growth(old, kKind);
    growth.writer().begin_section("known", 5);
    growth.writer().add_section(std::string(1'000'000, 'x'));
    ASSERT_GT(folder.read("file").size(), 900'000);
    EXPECT_EQ(Container(path, kKind).section(0), "first");
  }
  EXPECT_TRUE(folder.read("file") == before);
}

}  // namespace
}  // namespace wordwarp::io
