#include "concord/query/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "concord/query/clauses.hpp"
#include "concord/query/explain.hpp"
#include "concord/query/field.hpp"
#include "concord/query/search.hpp"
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

std::size_t most_tokens_in(const Node& node) {
  std::size_t most = node.kind == Node::Kind::kToken ? 1 : 0;
  for (const Node& part : node.parts)
    most = node.kind == Node::Kind::kChoice ? std::max(most, most_tokens_in(part))
                                            : most + most_tokens_in(part);
  if (node.kind == Node::Kind::kRepeat) most *= std::min(node.most, kMaxMatchTokens);
  return std::min(most, kMaxMatchTokens);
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
    // The tag may name the element that became the document, so its attributes are tried as fields.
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

std::uint32_t labels_read(const Condition& condition) {
  const auto bit = [](Label label) { return label < 0 ? 0U : 1U << label; };
  std::uint32_t bits = bit(condition.comparison.label.value_or(kOwnToken));
  for (const Term& term : condition.terms) bits |= bit(term.label) | bit(term.other);
  for (const Condition& part : condition.parts) bits |= labels_read(part);
  return bits;
}

bool has_look_ahead(const Node& node) {
  return node.kind == Node::Kind::kLookAhead || std::ranges::any_of(node.parts, has_look_ahead);
}

/// Moves out the conjuncts for which `is_taken` holds.
template <typename IsTaken>
Condition split_off(Condition& condition, const IsTaken& is_taken) {
  std::vector<Condition> kept;
  Condition taken;
  for (Condition& part : std::move(condition).conjuncts())
    (is_taken(part) ? taken.parts : kept).push_back(std::move(part));
  condition = joined(Condition::Kind::kAll, std::move(kept));
  return taken;
}

/// Empty for an empty condition.
Predicate add_labelled(const Lookup& lookup, const Condition& condition, Labelling& labelling) {
  if (condition.is_empty()) return {};
  labelling.read |= labels_read(condition);
  labelling.decides_matches = true;
  return compile_predicate(lookup, condition);
}

/// Whether the condition tests only fields at the match's start, and so just picks a subcorpus.
bool is_filter(const IndexData& index, const Condition& condition) {
  const Comparison& own = condition.comparison;
  if (condition.kind == Condition::Kind::kComparison)
    return own.label.value_or(kFirstToken) == kFirstToken && !LayerView::find(index, own.field);
  return condition.is_joining() && std::ranges::all_of(condition.parts, [&](const Condition& part) {
           return is_filter(index, part);
         });
}

/// Looks for paired brackets or quotes, which no plain word or phrase has.
bool looks_like_cql(std::string_view typed) {
  const auto encloses = [&](std::string_view open, std::string_view close) {
    const std::size_t at = typed.find(open);
    return at != std::string_view::npos && typed.find(close, at + 1) != std::string_view::npos;
  };
  return encloses("[", "]") || encloses("\"", "\"") || encloses("“", "”") || encloses("<", "/>") ||
         (typed.starts_with('\'') && typed.find('\'', 2) != std::string_view::npos);
}

void add_neighbours(const Query& query, const std::string& typed, bool is_wanted,
                    const std::string& locale, const Context& context, Plan& plan) {
  if (typed.empty()) return;
  query.span.check();
  plan.span = query.span;
  Query own{.case_sensitive = query.case_sensitive,
            .ignore_accents = query.ignore_accents,
            .layer = query.layer,
            .layer_name = query.layer_name};
  (looks_like_cql(typed) ? own.cql : own.words) = typed;
  Plan other = compile(*plan.index, own, context, locale);
  const bool is_one_test = other.phrase().size() == 1 && !other.subcorpus && other.bounds.empty() &&
                           !other.settled && !other.labelling.decides_matches;
  if (is_wanted && is_one_test) {
    plan.company = *other.phrase()[0];
    return;
  }
  plan.neighbours.push_back({find_hits(other, context), is_wanted});
  if (plan.neighbours.back().hits.size() == 0) explain_no_hits(*plan.index, own, context);
}

}  // namespace

Phrase Plan::phrase() const {
  Phrase phrase;
  const auto has_condition = [](const Labelling::Extra& extra) {
    return extra.condition != nullptr;
  };
  const bool may_be = !within_sentence && most_tokens == kMaxMatchTokens &&
                      std::ranges::none_of(labelling.extras, has_condition);
  return may_be && append_tests(*this, root, phrase) ? phrase : Phrase();
}

LabelOffsets Plan::offsets_in(const Phrase& phrase) const {
  LabelOffsets offsets{};
  for (std::size_t i = 0; i < phrase.size() && !labelling.extras.empty(); ++i) {
    for (const Label label : labelling.extras[phrase[i] - tests.data()].labels)
      offsets[label] = static_cast<std::uint16_t>(i + 1);
  }
  return offsets;
}

std::size_t Plan::longest() const {
  if (settled) return settled->longest;
  return std::max({std::min(most_tokens_in(root), most_tokens), phrase().size(), std::size_t{1}});
}

Document Plan::scope_at(std::uint64_t position) const {
  Document scope = part_at(position);
  for (const Stretches& regions : bounds) {
    const base::Stretch own = stretch_at(regions, position);
    if (own.size() == 0 || !scope.holds(position)) return {};
    scope = {scope.number, std::max(scope.begin, own.begin), std::min(scope.end, own.end)};
  }
  return scope;
}

void compile_pattern(ParsedQuery parsed, const QueryText& source, const std::string& locale,
                     const Context& context, Plan& plan) {
  const IndexData& index = *plan.index;
  const Lookup lookup{&index, &source, &context, parsed.regions};
  for (Tag& tag : parsed.within) hold_within(plan, std::move(tag), source, context);
  plan.most_tokens = parsed.most_tokens;
  if (parsed.whole_region) return;

  join_repeats(parsed.root);
  plan.root = std::move(parsed.root);
  plan.longest_match = parsed.longest_match.value_or(plan.longest_match);
  if (text::has_dotless_i(locale)) {
    std::ranges::for_each(parsed.tests, use_dotless_i);
    use_dotless_i(parsed.constraint);
  }
  Labelling& labelling = plan.labelling;
  labelling = {.names = std::move(parsed.labels), .decides_matches = has_look_ahead(plan.root)};
  for (Condition& condition : parsed.tests) {
    const Condition labelled = split_off(condition, std::mem_fn(&Condition::has_labels));
    plan.tests.push_back(compile_test(lookup, std::move(condition)));
    labelling.extras.push_back({{}, add_labelled(lookup, labelled, labelling)});
  }
  for (const auto& [test, label] : parsed.labelled_tests)
    labelling.extras[test].labels.push_back(label);
  for (const Tag& tag : parsed.edges) plan.edges.push_back(edges_of(index, tag, source, context));
  const Condition filter =
      split_off(parsed.constraint, [&](const Condition& part) { return is_filter(index, part); });
  if (!filter.is_empty()) narrow(plan, tokens_that_fit(index, filter, source, context), context);
  labelling.constraint = add_labelled(lookup, parsed.constraint, labelling);
}

Plan compile(const IndexData& index, const Query& query, const Context& context,
             const std::string& locale) {
  const std::string& own = locale.empty() ? index.schema().locale : locale;
  if (!query.words.empty() && !query.cql.empty())
    throw UsageError("give --word or --query, not both");
  Plan plan = query.cql.empty() ? compile_words(index, query, context, own)
                                : Plan{.index = &index, .longest_match = query.longest_match};
  if (!query.where.empty() || !query.within.empty()) {
    plan.subcorpus.emplace(index, query.where, context);
    plan.subcorpus->cut_at(query.within, context);
  }
  if (!query.cql.empty()) {
    const QueryText source{query.cql, "the query", index.describe_layers()};
    compile_with_clauses(parse_query(source), source, own, context, plan);
  }
  add_neighbours(query, query.with, true, own, context, plan);
  add_neighbours(query, query.without, false, own, context, plan);
  return plan;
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
  for (const std::string& other : {query.with, query.without})
    check_limits({other, "the query"}, concord::parse_query);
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
