#include <fmt/core.h>

#include <algorithm>

#include "concord/query/condition_parser.hpp"
#include "concord/query/pattern_parser.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

bool reads_token(const Node& node) {
  return node.kind == Node::Kind::kToken || std::ranges::any_of(node.parts, reads_token);
}

/// Reads a pattern and the clauses that follow it.
class QueryParser {
 public:
  explicit QueryParser(Scanner& scanner)
      : in_(&scanner), patterns_(scanner, query_, [this] { return take_clauses(); }) {}

  ParsedQuery whole() {
    query_.root = patterns_.pattern();
    take_clauses();
    take_cut_and_expansion();
    in_->take(";");
    if (in_->sees(")")) in_->fail("this bracket was never opened");
    if (!in_->at_end()) patterns_.fail_for_no_token();
    return finished();
  }

 private:
  ParsedQuery finished() {
    if (!reads_token(query_.root)) in_->fail("the query matches no token; add []");
    if (!query_.constraint.is_empty() || !query_.labels.empty()) {
      if (query_.whole_region) query_.regions_as_parts = {0};
      query_.whole_region.reset();
    }
    return std::move(query_);
  }

  bool take_clauses() {
    bool has_any = false;
    for (;; has_any = true) {
      if (in_->take("::") || in_->take("&")) {
        query_.constraint.parts.push_back(ConditionParser(*in_, query_, false).implication());
        continue;
      }
      Scanner ahead = *in_;
      const bool is_negated = ahead.take("!") || ahead.take_keyword("not");
      const bool is_containing = ahead.take_keyword("containing");
      if (!is_containing && !ahead.take_keyword("within")) return has_any;
      *in_ = ahead;
      if (!is_containing && !is_negated && in_->sees_number() && !in_->sees_label()) {
        take_most_tokens();
      } else {
        add_filter({is_containing, is_negated, std::make_shared<ParsedQuery>(operand())});
      }
    }
  }

  void take_most_tokens() {
    const std::size_t at = in_->offset();
    const std::size_t count = in_->take_count();
    const std::string unit = in_->next_name();
    const bool is_clause = unit == "within" || unit == "containing" || unit == "not" ||
                           unit == "cut" || unit == "expand";
    if (unit.empty() || is_clause || in_->take_keyword("words") || in_->take_keyword("word")) {
      // CQP counts from the match's first token.
      query_.most_tokens = std::min(query_.most_tokens, count + 1);
    } else if (count == 1) {
      query_.within.push_back(patterns_.region_name());
    } else {
      in_->refuse(at, "within several regions is", "give one, or a number of tokens");
    }
  }

  /// A region's name, or a query of its own.
  ParsedQuery operand() {
    const std::string name = in_->next_name();
    if (in_->sees_label() && !name.empty() && text::is_ascii_letter(name[0]))
      in_->refuse(in_->offset(), "aligned corpora are", "put a query with labels in brackets");
    if (!name.empty() && name != "MU" && name != "TAB" && !in_->sees_label())
      return {.whole_region = patterns_.region_name()};
    if (in_->at_end()) patterns_.region_name();
    return in_->nested([&] {
      QueryParser inner(*in_);
      inner.query_.root = inner.patterns_.pattern();
      // Here <p> can only mean <p/>.
      if (inner.query_.root.kind == Node::Kind::kSentenceEdge)
        return ParsedQuery{.whole_region = Tag{"s"}};
      if (inner.query_.root.kind == Node::Kind::kRegionEdge)
        return ParsedQuery{.whole_region = inner.query_.edges[0]};
      return inner.finished();
    });
  }

  void add_filter(HitFilter filter) {
    const ParsedQuery& other = *filter.other;
    const bool is_region = other.whole_region && other.filters.empty() && other.within.empty() &&
                           other.most_tokens == kMaxMatchTokens;
    if (is_region && !filter.is_containing && !filter.is_negated) {
      query_.within.push_back(*other.whole_region);
    } else {
      constexpr std::size_t kMostFilters = 100;
      if (query_.filters.size() == kMostFilters)
        in_->fail(fmt::format("a query may have {} clauses", kMostFilters));
      query_.filters.push_back(std::move(filter));
    }
  }

  void take_cut_and_expansion() {
    constexpr std::size_t kMostHits = std::size_t{1} << 48;
    if (in_->take_keyword("cut")) {
      const std::size_t first = in_->take_count(kMostHits);
      if (in_->sees_number()) {
        query_.cut = {first, std::max(first, in_->take_count(kMostHits) + 1)};
      } else if (first > 0) {  // To CQP, 0 is no limit.
        query_.cut = {0, first};
      }
    }
    if (!in_->take_keyword("expand")) return;
    Expansion expansion;
    expansion.to_right = !in_->take_keyword("left");
    expansion.to_left = !in_->take_keyword("right");
    if (!in_->take_keyword("to")) in_->fail("expected to, as in expand to s");
    if (in_->sees_number())
      in_->refuse(in_->offset(), "expanding by a number is", "name a region, or use --context");
    expansion.region = patterns_.region_name();
    query_.expansion = std::move(expansion);
  }

  Scanner* in_;
  ParsedQuery query_;
  PatternParser patterns_;
};

}  // namespace

ParsedQuery parse_query(const QueryText& query) {
  Scanner scanner(query);
  return QueryParser(scanner).whole();
}

}  // namespace wordwarp::concord
