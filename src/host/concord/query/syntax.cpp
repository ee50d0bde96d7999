#include "concord/query/syntax.hpp"

#include <algorithm>

namespace wordwarp::concord {

bool Condition::has_labels() const {
  const auto is_labelled = [](const Term& term) {
    return term.label != kOwnToken || term.other != kOwnToken;
  };
  return comparison.label.value_or(kOwnToken) != kOwnToken ||
         std::ranges::any_of(terms, is_labelled) ||
         std::ranges::any_of(parts, &Condition::has_labels);
}

std::vector<Condition> Condition::conjuncts() && {
  std::vector<Condition> all;
  if (kind != Kind::kAll) {
    all.push_back(std::move(*this));
    return all;
  }
  for (Condition& part : parts)
    std::ranges::move(std::move(part).conjuncts(), std::back_inserter(all));
  return all;
}

Condition negated(Condition condition) {
  Condition result{Condition::Kind::kNot};
  result.parts.push_back(std::move(condition));
  return result;
}

}  // namespace wordwarp::concord
