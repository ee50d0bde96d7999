#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "concord/index_data.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {

inline constexpr std::size_t kMaxQueryBytes = std::size_t{64} << 10;

/// One word of a query, looked up in an index.
class WordPattern {
 public:
  /// `glob` is a token of the query with its wildcards made controls, which no token holds.
  WordPattern(const IndexData& index, std::string_view glob, const Query& query,
              const Context& context);

  /// Those that match without regard to case, in order.
  [[nodiscard]] std::span<const std::uint32_t> types() const { return types_; }
  /// Whether every form of those types matches.
  [[nodiscard]] bool is_decided_by_type() const { return !case_sensitive_; }

  [[nodiscard]] bool matches(std::uint32_t form) const {
    const std::uint32_t type = index_->type_of(form);
    const bool of_type = is_type_.empty() ? !types_.empty() && type == types_[0] : is_type_[type];
    return of_type && (!case_sensitive_ || matches_case(form));
  }

 private:
  [[nodiscard]] bool matches_case(std::uint32_t form) const;

  const IndexData* index_;
  TextOptions text_;
  bool case_sensitive_;
  bool ignore_accents_;
  std::string cased_glob_;
  std::vector<std::uint32_t> types_;
  std::vector<bool> is_type_;  ///< Only if there are several.
};

using Phrase = std::vector<WordPattern>;

/// Tokenises the query as the corpus was.
Phrase compile(const IndexData& index, const Query& query, const Context& context);

}  // namespace wordwarp::concord
