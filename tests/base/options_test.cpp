#include "wordwarp/options.hpp"

#include <gtest/gtest.h>

#include "wordwarp/error.hpp"
#include "wordwarp/requests.hpp"

namespace wordwarp {
namespace {

TEST(Options, SetTheirVariablesAndReadThemBack) {
  int size = 3;
  std::optional<std::uint64_t> bytes;
  bool is_long = false;
  Options options;
  options.integer("-s,--size,--dim", size, 1, 9, "Help");
  options.size("--memory", bytes, "Help");
  options.choice("--match", is_long, {{"short", false}, {"long", true}}, "Help");
  EXPECT_EQ(options.at("size").help, "Help [3]");
  EXPECT_EQ(options.at("memory").value(), Option::Value());

  options.set("size", {"9"});
  options.set("memory", {"1.5K"});
  options.set("match", {"LONG"});
  EXPECT_EQ(size, 9);
  EXPECT_EQ(bytes, 1536U);
  EXPECT_EQ(options.at("match").value(), Option::Value(std::string("long")));

  size = 2;
  options.set_again();
  EXPECT_EQ(size, 9);
}

TEST(Options, RefuseWhatIsOutOfRangeHoweverItGotThere) {
  int ranks = 0;
  Options options;
  options.integer("--ranks", ranks, 1, 9, "Help");
  EXPECT_NO_THROW(options.check());
  for (const Option::Texts& values :
       {Option::Texts{"0"}, {"10"}, {"-1"}, {"2x"}, {""}, {}, Option::Texts(2, "1")})
    EXPECT_THROW(options.set("ranks", values), UsageError);
  EXPECT_FALSE(options.is_given("ranks"));
  EXPECT_THROW(options.set("rank", {"1"}), UsageError);
  ranks = -1;
  EXPECT_THROW(options.check(), UsageError);
}

TEST(Options, NoListDeclaresANameTwice) {
  for (const ListKind& kind : ListRequest::kinds()) {
    ListRequest request(kind.name);
    Options options;
    request.declare(options);
    for (const Option& option : options.all())
      EXPECT_EQ(options.find(option.name), &option) << option.name;
  }
}

TEST(Respell, ChangesOptionsAndLeavesTheUsersText) {
  const auto spell = [](const std::string& name,
                        const std::string& value) -> std::optional<std::string> {
    if (name == "unknown" || (!value.empty() && value != "cpu")) return std::nullopt;
    return "<" + name + value + ">";
  };
  EXPECT_EQ(respell("--min-count must rise, or give --backend cpu.", spell),
            "<min-count> must rise, or give <backendcpu>.");
  const std::string kept = R"(no "a --b" in c--d or `run --e`; --unknown -- ")";
  EXPECT_EQ(respell(kept, spell), kept);
}

}  // namespace
}  // namespace wordwarp
