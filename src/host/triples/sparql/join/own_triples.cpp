#include "triples/sparql/join/own_triples.hpp"

#include <numeric>

#include "base/context.hpp"

namespace wordwarp::triples {

std::span<const std::uint32_t> OwnTriples::predicates() {
  if (predicates_.empty()) {
    for (std::uint32_t number = 0; number < store_->predicates().size(); ++number) {
      if (is_own(store_->term(store_->predicates()[number]), *context_))
        predicates_.push_back(number);
    }
  }
  return predicates_;
}

bool OwnTriples::prepare(Section order, std::size_t nodes) {
  Index& index = indexes_.at(order - kBySubject);
  if (!index.starts.empty()) return true;
  index.tries += nodes * predicates().size();
  if (index.tries < store_->triples()) return false;
  build(order);
  return true;
}

void OwnTriples::build(Section order) {
  const auto for_each_node = [&](const auto& visit) {
    for (const std::uint32_t number : predicates_) {
      base::throw_if_cancelled(*context_);
      const Pairs pairs = store_->pairs(number, order);
      for (std::uint64_t i = 0; i < pairs.size(); ++i) {
        if (pairs.first(i) >= store_->terms()) store_->container().throw_damaged("its pairs");
        if (i == 0 || pairs.first(i) != pairs.first(i - 1)) visit(pairs.first(i), number);
      }
    }
  };
  // The counts are kept two places on, so that filling leaves each start in its own place.
  Index& index = indexes_.at(order - kBySubject);
  std::vector<std::uint64_t> starts(store_->terms() + std::size_t{2});
  for_each_node([&](TermId node, std::uint32_t) { ++starts[node + 2]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  index.numbers.resize(starts.back());
  for_each_node(
      [&](TermId node, std::uint32_t number) { index.numbers[starts[node + 1]++] = number; });
  index.starts = std::move(starts);
}

std::span<const std::uint32_t> OwnTriples::predicates_of(TermId node, Section order) const {
  if (node >= store_->terms()) store_->container().throw_damaged("its pairs");
  const Index& index = indexes_.at(order - kBySubject);
  return std::span(index.numbers)
      .subspan(index.starts[node], index.starts[node + 1] - index.starts[node]);
}

}  // namespace wordwarp::triples
