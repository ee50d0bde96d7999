#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "common/flags.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::cli {

/// --word, --query or --near.
struct QueryFlags {
  Query query;
  std::string near;
  std::size_t neighbours = 10;
  std::string vectors;

  void declare(Flags& flags);
  [[nodiscard]] bool is_given() const {
    return !(query.words.empty() && query.cql.empty() && near.empty());
  }
  /// Before any work.
  void check(bool is_required) const;
  [[nodiscard]] std::vector<std::string> with_inputs(std::vector<std::string> others) const;
  [[nodiscard]] std::optional<Vectors> load_vectors(const Context& context) const;
  /// Turns --near into CQL, and says which words that is.
  [[nodiscard]] Query resolve(const Index& index, const std::optional<Vectors>& loaded,
                              const Context& context) const;
};

void declare_any_layer_flag(Flags& flags, std::string& name, const std::string& help);
void declare_where_flag(Flags& flags, std::string& where);
void declare_span_flag(Flags& flags, Span& span);

}  // namespace wordwarp::cli
