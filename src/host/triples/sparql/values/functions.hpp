#pragma once

#include <span>
#include <string_view>

#include "triples/sparql/values/value.hpp"

namespace wordwarp::triples {

using Arguments = std::span<const Value>;

/// An operator or a function whose value follows from those of its arguments.
struct Function {
  /// The name in capitals, an operator's symbol, or `xsd:` and the datatype of a cast.
  std::string_view name;
  std::size_t least_arguments;
  std::size_t most_arguments;
  /// It is never given an argument that is none.
  Value (*call)(Arguments);
};

/// Null if there is none.
const Function* find_function(std::string_view name);

/// The functions on strings, which `find_function` also knows.
std::span<const Function> text_functions();

}  // namespace wordwarp::triples
