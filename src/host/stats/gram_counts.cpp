#include "stats/gram_counts.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/context.hpp"
#include "base/parallel.hpp"

namespace wordwarp::stats {

GramCode::GramCode(std::size_t words, const Lexicon& lexicon)
    : GramShape{static_cast<std::uint32_t>(words),
                static_cast<std::uint32_t>(std::bit_width((lexicon.size() - 1) | 1U)),
                static_cast<std::uint32_t>(std::bit_width(lexicon.index().documents() - 1))} {}

Grams::Grams(const Lexicon& lexicon, std::size_t n, std::vector<GramStarts> starts)
    : lexicon_(&lexicon),
      code_(n, lexicon),
      starts_(std::move(starts)),
      before_(starts_.size() + 1) {
  for (std::size_t i = 0; i < starts_.size(); ++i) before_[i + 1] = before_[i] + starts_[i].size;
}

std::size_t Grams::holder_of(std::uint64_t gram) const {
  return std::ranges::upper_bound(before_, gram) - before_.begin() - 1;
}

void Grams::visit(base::Stretch wanted, const Visitor& take) const {
  const std::uint64_t most = kMostRunTokens + 1 - code_.n;
  for (std::size_t i = holder_of(wanted.begin); before_[i] < wanted.end; ++i) {
    const base::Stretch own = wanted.within({before_[i], before_[i + 1]});
    for (std::uint64_t first = own.begin; first < own.end; first += most) {
      const std::uint64_t begin = starts_[i].begin + (first - before_[i]);
      take({begin, begin + std::min(most, own.end - first) + code_.n - 1}, starts_[i].document);
    }
  }
  lexicon_->note_scanned(wanted.size());
}

base::PageArray<std::uint64_t> Grams::keys_of(base::Stretch grams, const Context& context) const {
  const std::size_t words = code_.key().words;
  base::PageArray<std::uint64_t> keys(grams.size() * words);
  base::parallel_ranges(
      grams.size(), 16'384, thread_count(context), [&](std::size_t begin, std::size_t end) {
        base::throw_if_cancelled(context);
        std::uint64_t* key = &keys[begin * words];
        std::array<std::uint32_t, kMostRunTokens> ids;
        visit({grams.begin + begin, grams.begin + end}, [&](auto tokens, std::uint64_t document) {
          lexicon_->ids_from(tokens.begin, std::span(ids).first(tokens.size()));
          for (std::size_t i = 0; i + code_.n <= tokens.size(); ++i, key += words)
            code_.encode(&ids[i], document, key);
        });
      });
  return keys;
}

Grams Grams::part(base::Stretch grams) const {
  std::vector<GramStarts> starts;
  for (std::size_t i = holder_of(grams.begin); before_[i] < grams.end; ++i) {
    const base::Stretch own = grams.within({before_[i], before_[i + 1]});
    starts.push_back(
        {starts_[i].begin + (own.begin - before_[i]), own.size(), starts_[i].document});
  }
  return {*lexicon_, code_.n, std::move(starts)};
}

sort::TallyJob Grams::tally_job(base::Stretch grams) const {
  if (grams.size() == 0) return {code_.key()};
  return {code_.key(), starts_[holder_of(grams.begin)].document,
          starts_[holder_of(grams.end - 1)].document};
}

sort::KeyStream Grams::as_keys(const Context& context) const {
  return {size(), code_.key(),
          [this, &context](base::Stretch grams) { return keys_of(grams, context); },
          [this](base::Stretch grams) { return tally_job(grams); }, "words"};
}

}  // namespace wordwarp::stats
