#include "base/parallel.hpp"
#include "concord/resident/card.hpp"

namespace wordwarp::concord {

Cards::Cards(const IndexData& index, std::span<const Gpu> gpus, std::uint64_t memory_cap)
    : cards_(gpus.size()) {
  base::parallel_for(size(), static_cast<unsigned>(size()), [&](std::size_t number, unsigned) {
    const base::Stretch share = base::Stretch{0, index.tokens()}.part(number, size());
    cards_[number] = std::make_unique<Card>(index, gpus[number], share, memory_cap);
  });
}

void Cards::for_each(const std::function<void(Card&, std::size_t)>& work) const {
  base::parallel_for(size(), static_cast<unsigned>(size()), [&](std::size_t number, unsigned) {
    cards_[number]->use();
    work(*cards_[number], number);
  });
}

void Cards::meet() const {
  for (const auto& card : cards_) {
    for (const auto& other : cards_) {
      if (other != card) card->space().follow(other->space());
    }
  }
}

void Cards::upload(const Context& context) const {
  const Alphabet alphabet(cards_[0]->index(), "", context);
  run([&] {
    for_each([&](Card& card, std::size_t) {
      card.documents();
      card.words(alphabet);
      card.keep_columns(context);
      card.space().wait();
    });
  });
}

void Cards::run(const std::function<void()>& job) const {
  const auto attempt = [&] {
    const std::unique_ptr<const Cards, void (*)(const Cards*)> ender(this, [](const Cards* all) {
      for (const auto& card : all->cards_) card->end_job();
    });
    job();
  };
  bool had_tables = false;
  for (const auto& card : cards_) {
    device::Workspace& space = card->space();
    // The tables of many filters would in the end leave no room for work.
    if (space.kept_bytes() > space.bytes() / 8 * 7) space.forget_kept();
    had_tables = had_tables || space.kept_bytes() > 0;
  }
  for (bool may_retry = had_tables;; may_retry = false) {
    try {
      return attempt();
    } catch (const device::NoRoom&) {
      for (const auto& card : cards_) card->space().forget_kept();
      if (!may_retry) throw;
    }
  }
}

}  // namespace wordwarp::concord
