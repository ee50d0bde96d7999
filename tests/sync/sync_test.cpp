#include <gtest/gtest.h>

#include <filesystem>
#include <vector>

#include "support/helpers.hpp"
#include "support/ranks.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::sync {
namespace {

TEST(Communicator, CollectivesReachEveryRankInOrder) {
  for (const int size : {1, 2, 5}) {
    test::on_ranks(size, [&](const Context& context) {
      Communicator& ranks = *context.ranks;
      EXPECT_EQ(ranks.broadcast(std::to_string(ranks.rank())), "0");
      const std::vector<std::string> all = ranks.all_gather(std::string(ranks.rank(), 'x'));
      ASSERT_EQ(all.size(), size);
      for (int rank = 0; rank < size; ++rank) EXPECT_EQ(all[rank], std::string(rank, 'x'));
    });
  }
}

TEST(Communicator, CarriesMessagesLongerThanOnePart) {
  for (const std::size_t size : {Transport::kMostAtOnce, Transport::kMostAtOnce + 1}) {
    const std::string message = std::string(size - 1, 'a') + 'z';
    test::on_ranks(2, [&](const Context& context) {
      EXPECT_TRUE(context.ranks->broadcast(context.ranks->rank() == 0 ? message : "") == message);
      EXPECT_EQ(context.ranks->broadcast("next"), "next");
    });
  }
}

TEST(Communicator, NoRankSendsTwiceWhatItSums) {
  for (const int size : {1, 2, 3, 8}) {
    test::on_ranks(size, [&](const Context& context) {
      Communicator& ranks = *context.ranks;
      for (const std::size_t count : {1, 1001}) {
        const auto values = std::make_shared<std::vector<float>>(count);
        std::vector<float> expected(count);
        for (std::size_t i = 0; i < count; ++i) {
          (*values)[i] = static_cast<float>(i << ranks.rank());
          expected[i] = static_cast<float>((i << size) - i);
        }
        const std::uint64_t before = ranks.bytes_sent();
        ranks.start_sum(values);
        ranks.wait_for_sum();
        EXPECT_EQ(*values, expected);
        EXPECT_LT(ranks.bytes_sent() - before, ((2 * count) + size) * sizeof(float));
      }
    });
  }
}

TEST(Node, RanksThatMayOpenOtherCardsDoNotShareThem) {
  const test::Folder first;
  const test::Folder second;
  const auto folder_with = [](const test::Folder& folder, const std::string& card) {
    return std::filesystem::path(folder.write(card, "")).parent_path().string();
  };
  EXPECT_NE(identify_visible_cards(folder_with(first, "nvidia0")),
            identify_visible_cards(folder_with(second, "nvidia1")));
  EXPECT_EQ(identify_visible_cards(folder_with(first, "nvidia1")),
            identify_visible_cards(folder_with(second, "nvidia0")));
}

TEST(Node, RanksDivideTheCpusThatTheyShare) {
  const Seat twelve{.cpus = 0xFFF};
  EXPECT_EQ(share_node(std::vector(3, twelve), 1).threads, 4);
  EXPECT_EQ(share_node(std::vector(20, twelve), 0).threads, 1);
  EXPECT_EQ(share_node(std::vector<Seat>{twelve, {.node = 1, .cpus = 0xFFF}}, 0).threads, 12);
  EXPECT_EQ(share_node(std::vector<Seat>{{.cpus = 0xF}, {.cpus = 0xFF0}}, 1).threads, 8);
  EXPECT_EQ(share_node(std::vector(2, Seat{.cpus = 0xFFF, .quota = 4}), 0).threads, 2);
}

TEST(Node, RanksDivideTheCardsThatTheySee) {
  const auto ids = [](const std::vector<Seat>& seats, int rank, int cards) {
    std::vector<Gpu> gpus(cards);
    for (int id = 0; id < cards; ++id) gpus[id].id = id;
    std::vector<int> own;
    for (const Gpu& gpu : share_node(seats, rank).own_cards(gpus)) own.push_back(gpu.id);
    return own;
  };
  EXPECT_EQ(ids(std::vector<Seat>(2), 0, 5), (std::vector{0, 2, 4}));
  EXPECT_EQ(ids(std::vector<Seat>(2), 1, 5), (std::vector{1, 3}));
  EXPECT_EQ(ids(std::vector<Seat>(3), 2, 2), (std::vector{0}));
  EXPECT_EQ(ids({{}, {.node = 1}}, 1, 2), (std::vector{0, 1}));
  EXPECT_EQ(ids({{}, {.visible_cards = 7}}, 1, 2), (std::vector{0, 1}));
}

}  // namespace
}  // namespace wordwarp::sync
