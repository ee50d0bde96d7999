#include "concord/query/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "concord/query/value_matcher.hpp"
#include "text/normalize.hpp"
#include "text/option_names.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::concord {
namespace {

class TestCompiler {
 public:
  TestCompiler(const IndexData& index, const QueryText& source, const Context& context)
      : index_(&index), source_(&source), context_(&context) {}

  [[nodiscard]] TokenTest compile(const Condition& condition) const {
    if (condition.kind == Condition::Kind::kAll && condition.parts.empty())
      return TokenTest::any(*index_);
    const Comparison& own = condition.comparison;
    if (condition.kind == Condition::Kind::kComparison && layer_of(own) == Layer::kWord &&
        !own.ignore_accents) {
      if (const std::optional<std::string> literal = literal_of(own)) {
        const std::string word = text::normalize(*literal, index_->text_options());
        return TokenTest::of_word(*index_, text::fold_case(word),
                                  own.ignore_case ? std::nullopt : std::optional(word));
      }
    }
    return TokenTest::of_forms(*index_, forms_of(condition));
  }

 private:
  [[nodiscard]] Layer layer_of(const Comparison& comparison) const {
    const bool is_tag = comparison.field == "tag" || comparison.field == "upos";
    for (const Layer layer : index_->layers()) {
      if (base::name_of(text::layer_names(), layer) == (is_tag ? "pos" : comparison.field))
        return layer;
    }
    source_->fail(comparison.field_offset,
                  fmt::format("the corpus has no layer \"{}\"", comparison.field));
  }

  /// They have one layer and the same flags.
  [[nodiscard]] FormSet forms_of(std::span<const Comparison* const> comparisons) const {
    const Layer layer = layer_of(*comparisons[0]);
    const ValueMatcher matcher(
        comparisons, layer == Layer::kPos ? TextOptions() : index_->text_options(), *source_);
    return select_by_value(
        *index_, index_->layer(layer),
        [&](std::string_view value) { return matcher.matches(value); }, *context_);
  }

  [[nodiscard]] FormSet forms_of(const Condition& condition) const {
    if (condition.kind == Condition::Kind::kComparison)
      return forms_of(std::array{&condition.comparison});
    const bool needs_all = condition.kind == Condition::Kind::kAll;
    FormSet forms((index_->forms() + 31) / 32, needs_all ? ~0U : 0U);
    const auto add = [&](const FormSet& other) {
      for (std::size_t i = 0; i < forms.size(); ++i)
        forms[i] = needs_all ? forms[i] & other[i] : forms[i] | other[i];
    };
    // A long list of alternatives then takes one pass over the values.
    std::map<std::tuple<Layer, bool, bool>, std::vector<const Comparison*>> alike;
    for (const Condition& part : condition.parts) {
      const Comparison& own = part.comparison;
      if (needs_all || part.kind != Condition::Kind::kComparison) {
        add(forms_of(part));
      } else {
        alike[{layer_of(own), own.ignore_case, own.ignore_accents}].push_back(&own);
      }
    }
    for (const auto& [kind, comparisons] : alike) add(forms_of(comparisons));
    if (condition.kind == Condition::Kind::kNot)
      std::ranges::transform(forms, forms.begin(), std::bit_not());
    return forms;
  }

  const IndexData* index_;
  const QueryText* source_;
  const Context* context_;
};

/// False if the node is more than tokens in a row.
bool append_tests(const Plan& plan, const Node& node, Phrase& phrase) {
  if (node.kind == Node::Kind::kToken) {
    phrase.push_back(&plan.tests[node.test]);
    return true;
  }
  return node.kind == Node::Kind::kSequence &&
         std::ranges::all_of(node.parts,
                             [&](const Node& part) { return append_tests(plan, part, phrase); });
}

Plan compile_cql(const IndexData& index, const Query& query, const Context& context) {
  if (!query.words.empty()) throw UsageError("give --word or --query, not both");
  const QueryText source{query.cql, "the query", index.describe_layers()};
  ParsedQuery parsed = parse_query(source);
  Plan plan{&index, std::move(parsed.root), {}, parsed.within_sentence, query.longest_match};
  const TestCompiler compiler(index, source, context);
  for (const Condition& condition : parsed.tests) plan.tests.push_back(compiler.compile(condition));
  if (!parsed.documents.parts.empty())
    plan.subcorpus.emplace(index, "", context).narrow(parsed.documents, source, context);
  return plan;
}

}  // namespace

Phrase Plan::phrase() const {
  Phrase phrase;
  return !within_sentence && append_tests(*this, root, phrase) ? phrase : Phrase();
}

Plan compile(const IndexData& index, const Query& query, const Context& context) {
  Plan plan =
      query.cql.empty() ? compile_words(index, query, context) : compile_cql(index, query, context);
  if (!query.where.empty()) {
    plan.subcorpus = plan.documents(context);
    plan.subcorpus->narrow(query.where, context);
  }
  if (!query.with.empty()) {
    query.span.check();
    Plan company = compile_cql(index, {.cql = query.with}, context);
    if (company.root.kind != Node::Kind::kToken)
      throw UsageError("a hit's company must be one token");
    plan.company = std::move(company.tests[0]);
    plan.span = query.span;
  }
  return plan;
}

Plan compile_within(const IndexData& index, Query query, const std::string& where,
                    const Context& context) {
  if (!where.empty())
    query.where = query.where.empty() ? where : fmt::format("({}) & ({})", query.where, where);
  return compile(index, query, context);
}

}  // namespace wordwarp::concord

void wordwarp::check(const Query& query) {
  const auto check_limits = [](const text::QueryText& source, const auto& parse) {
    source.check();
    try {
      parse(source);
    } catch (const text::NestingError&) {
      throw;
    } catch (const QueryError&) {
      return;
    }
  };
  text::QueryText{query.words, "the query"}.check();
  check_limits({query.cql, "the query"}, concord::parse_query);
  check_limits({query.with, "the query"}, concord::parse_query);
  check_limits({query.where, "the filter"}, concord::parse_filter);
  query.span.check();
}

std::string wordwarp::cql_for_any(std::span<const std::string> words, Layer layer,
                                  bool case_sensitive) {
  std::string cql;
  for (const std::string& word : words) {
    cql += fmt::format("{}{}=\"{}\"{}", cql.empty() ? "" : " | ",
                       base::name_of(text::layer_names(), layer), concord::pattern_for(word),
                       case_sensitive ? "" : "%c");
  }
  return "[" + cql + "]";
}
