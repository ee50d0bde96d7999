#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "concord/query/syntax.hpp"

namespace wordwarp::concord {

/// Reads a query's symbols, names, strings and numbers. Each call first passes over spaces.
class Scanner {
 public:
  explicit Scanner(const QueryText& query) : query_(&query) { query.check(); }

  std::size_t offset();
  bool at_end() { return offset() == query_->text.size(); }
  bool sees(std::string_view symbol) { return query_->text.substr(offset()).starts_with(symbol); }
  bool sees_string() { return sees("\"") || sees("'") || sees("“"); }
  bool take(std::string_view symbol);
  void expect(std::string_view symbol);
  /// Returns an empty string if no name comes next.
  std::string take_name();
  /// Like `take_name`, but does not move on.
  [[nodiscard]] std::string next_name() const { return Scanner(*this).take_name(); }
  /// Takes the keyword only if it is the whole of the next name.
  bool take_keyword(std::string_view keyword) { return next_name() == keyword && take(keyword); }
  [[nodiscard]] bool sees_number() const;
  /// Whether a name and a single colon come next.
  [[nodiscard]] bool sees_label() const;
  /// Returns the string without its quotes. Backslashes stay, except one before the quote.
  std::string take_string();
  std::size_t take_count(std::size_t most = kMaxMatchTokens);
  /// Like `take_count`, but the number may have a sign.
  int take_distance();

  /// Counts a level of nesting for as long as `parse` runs.
  template <typename Parse>
  auto nested(const Parse& parse) {
    query_->check_depth(offset(), ++depth_);
    auto result = parse();
    --depth_;
    return result;
  }

  [[noreturn]] void fail(std::string_view problem) { query_->fail(offset(), problem); }
  /// Fails for a feature that only other tools have, and says what to write instead.
  [[noreturn]] void refuse(std::size_t at, std::string_view what, std::string_view instead) const;
  [[noreturn]] void fail_at(std::size_t at, std::string_view problem) const {
    query_->fail(at, problem);
  }

 private:
  const QueryText* query_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace wordwarp::concord
