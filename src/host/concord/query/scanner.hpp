#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "concord/query/syntax.hpp"

namespace wordwarp::concord {

/// The smallest pieces of a query. Each call first passes over spaces.
class Scanner {
 public:
  explicit Scanner(const QueryText& query) : query_(&query) { query.check(); }

  std::size_t offset();
  bool at_end() { return offset() == query_->text.size(); }
  bool sees(std::string_view symbol) { return query_->text.substr(offset()).starts_with(symbol); }
  bool sees_string() { return sees("\"") || sees("'") || sees("“"); }
  bool take(std::string_view symbol);
  void expect(std::string_view symbol);
  /// Empty if there is none.
  std::string take_name();
  /// The same, but it stays where it is.
  [[nodiscard]] std::string next_name() const { return Scanner(*this).take_name(); }
  /// Only if it is the whole of the next name.
  bool take_keyword(std::string_view keyword) { return next_name() == keyword && take(keyword); }
  [[nodiscard]] bool sees_number() const;
  /// A name and one colon.
  [[nodiscard]] bool sees_label() const;
  /// Without its quotes. Backslashes stay, except before the quote.
  std::string take_string();
  std::size_t take_count(std::size_t most = kMaxMatchTokens);
  /// The same with any sign.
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
  /// For what other tools have.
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
