#pragma once

#include <string>
#include <utility>
#include <vector>

namespace wordwarp::base {

/// The values of an option, as its flag spells them. The default is first.
template <typename Value>
using Names = std::vector<std::pair<std::string, Value>>;

/// Empty if it has none.
template <typename Value>
std::string name_of(const Names<Value>& names, const Value& value) {
  for (const auto& [name, named] : names) {
    if (named == value) return name;
  }
  return {};
}

}  // namespace wordwarp::base
