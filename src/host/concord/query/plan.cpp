#include "concord/query/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "concord/query/field.hpp"
#include "concord/query/test_compiler.hpp"
#include "concord/query/value_matcher.hpp"
#include "text/annotated/labels.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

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

std::size_t most_tokens(const Node& node) {
  std::size_t most = node.kind == Node::Kind::kToken ? 1 : 0;
  for (const Node& part : node.parts)
    most = node.kind == Node::Kind::kChoice ? std::max(most, most_tokens(part))
                                            : most + most_tokens(part);
  if (node.kind == Node::Kind::kRepeat) most *= std::min(node.most, kMaxMatchTokens);
  return std::min(most, kMaxMatchTokens);
}

[[noreturn]] void throw_no_region(const IndexData& index, const Tag& tag, const QueryText& source) {
  std::vector<std::string> names{"doc", "s"};
  for (const RegionSchema& region : index.schema().regions) {
    if (region.name != "s") names.push_back(region.name);
  }
  if (std::ranges::count(names, tag.name) > 0) {
    QueryText{source.text, source.name, describe_fields(index)}.fail(
        tag.offset, fmt::format("{} has no such attribute", tag.name));
  }
  QueryText{source.text, source.name, fmt::format("the regions are {}", fmt::join(names, ", "))}
      .fail(tag.offset, fmt::format("the corpus has no region \"{}\"", tag.name));
}

std::vector<std::uint64_t> edges_of(const IndexData& index, const Tag& tag, const QueryText& source,
                                    const Context& context) {
  const auto regions = regions_that_fit(index, tag, source, context);
  if (!regions) throw_no_region(index, tag, source);
  std::vector<std::uint64_t> edges(regions->size());
  std::ranges::transform(*regions, edges.begin(),
                         tag.is_end ? &base::Stretch::end : &base::Stretch::begin);
  std::ranges::sort(edges);
  return edges;
}

void prefix_fields(Condition& condition, const std::string& prefix) {
  for (Condition& part : condition.parts) prefix_fields(part, prefix);
  condition.comparison.field.insert(0, prefix);
}

void narrow(Plan& plan, const Stretches& kept, const Context& context) {
  plan.subcorpus = plan.documents(context);
  plan.subcorpus->narrow(kept, context);
}

/// A tag with attributes also narrows the subcorpus, and so the totals of any list.
void hold_within(Plan& plan, Tag tag, const QueryText& source, const Context& context) {
  const IndexData& index = *plan.index;
  if (tag.name == "s" && !tag.has_attributes()) {
    plan.within_sentence = true;
  } else if (auto regions = regions_that_fit(index, tag, source, context)) {
    Stretches kept = outermost(std::move(*regions));
    if (tag.has_attributes()) {
      narrow(plan, kept, context);
    } else {
      plan.bounds.push_back(std::move(kept));
    }
  } else if (tag.has_attributes() && tag.name != "s") {
    // The element may have been the document, whatever its name.
    if (Regions::find(index, tag.name)) prefix_fields(tag.attributes, tag.name + "_");
    narrow(plan, tokens_that_fit(index, tag.attributes, source, context), context);
  } else {
    throw_no_region(index, tag, source);
  }
}

/// A repeat of a repeat is often one repeat, whose automaton is far smaller.
void join_repeats(Node& node) {
  for (Node& part : node.parts) join_repeats(part);
  if (node.kind != Node::Kind::kRepeat) return;
  if (node.parts[0].kind == Node::Kind::kRepeat && node.parts[0].least <= 1) {
    Node inner = std::move(node.parts[0]);
    inner.least *= node.least;
    inner.most = std::min(inner.most, kMaxMatchTokens) * std::min(node.most, kMaxMatchTokens);
    node = std::move(inner);
  }
  if (node.most >= kMaxMatchTokens) node.most = Node::kUnbounded;
}

void use_dotless_i(Condition& condition) {
  for (Condition& part : condition.parts) use_dotless_i(part);
  condition.comparison.has_dotless_i = condition.comparison.ignore_case;
}

Plan compile_cql(const IndexData& index, const Query& query, const Context& context,
                 const std::string& locale) {
  if (!query.words.empty()) throw UsageError("give --word or --query, not both");
  const QueryText source{query.cql, "the query", index.describe_layers()};
  ParsedQuery parsed = parse_query(source);
  join_repeats(parsed.root);
  if (text::has_dotless_i(locale)) std::ranges::for_each(parsed.tests, use_dotless_i);
  Plan plan{.index = &index, .root = std::move(parsed.root), .longest_match = query.longest_match};
  for (Condition& condition : parsed.tests)
    plan.tests.push_back(compile_test(index, std::move(condition), source, context));
  for (const Tag& tag : parsed.edges) plan.edges.push_back(edges_of(index, tag, source, context));
  for (Tag& tag : parsed.within) hold_within(plan, std::move(tag), source, context);
  if (!parsed.filter.parts.empty())
    narrow(plan, tokens_that_fit(index, parsed.filter, source, context), context);
  return plan;
}

}  // namespace

Phrase Plan::phrase() const {
  Phrase phrase;
  return !within_sentence && append_tests(*this, root, phrase) ? phrase : Phrase();
}

std::size_t Plan::longest() const {
  return std::max({most_tokens(root), phrase().size(), std::size_t{1}});
}

Document Plan::scope_at(std::uint64_t position) const {
  Document scope = part_at(position);
  for (const Stretches& regions : bounds) {
    const auto found = std::ranges::upper_bound(regions, position, {}, &base::Stretch::end);
    if (found == regions.end() || found->begin > position || !scope.holds(position)) return {};
    scope = {scope.number, std::max(scope.begin, found->begin), std::min(scope.end, found->end)};
  }
  return scope;
}

Plan compile(const IndexData& index, const Query& query, const Context& context,
             const std::string& locale) {
  const std::string& own = locale.empty() ? index.schema().locale : locale;
  Plan plan = query.cql.empty() ? compile_words(index, query, context, own)
                                : compile_cql(index, query, context, own);
  if (!query.where.empty()) {
    plan.subcorpus = plan.documents(context);
    plan.subcorpus->narrow(query.where, context);
  }
  if (!query.with.empty()) {
    query.span.check();
    Plan company = compile_cql(index, {.cql = query.with}, context, own);
    if (company.root.kind != Node::Kind::kToken)
      throw UsageError("a hit's company must be one token");
    plan.company = std::move(company.tests[0]);
    plan.span = query.span;
  }
  return plan;
}

Plan compile_within(const IndexData& index, Query query, const std::string& where,
                    const Context& context, const std::string& locale) {
  if (!where.empty())
    query.where = query.where.empty() ? where : fmt::format("({}) & ({})", query.where, where);
  return compile(index, query, context, locale);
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
  return cql_for_any_on(concord::chosen_layer(layer, ""), words, case_sensitive);
}

std::string wordwarp::cql_for_any_on(const std::string& layer, std::span<const std::string> words,
                                     bool case_sensitive) {
  std::string cql;
  for (const std::string& word : words) {
    cql += fmt::format("{}{}=\"{}\"{}", cql.empty() ? "" : " | ", text::to_name(printable(layer)),
                       concord::pattern_for(word), case_sensitive ? "" : "%c");
  }
  return "[" + cql + "]";
}
