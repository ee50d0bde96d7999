#include "concord/query/test_compiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

#include "concord/index/spellings.hpp"
#include "concord/query/field.hpp"
#include "concord/query/value_matcher.hpp"
#include "text/tokens/normalize.hpp"
#include "text/unicode.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::concord {
namespace {

bool has_value(const LayerView& layer, const TextTest& wanted) {
  std::string storage;
  for (std::uint32_t id = 0; id < layer.values(); ++id) {
    const std::string_view value = layer.value(id, storage);
    if (!value.empty() && wanted(value)) return true;
  }
  return false;
}

/// Whether it compares one of the token's own layers with a value.
bool is_plain(const Condition& condition) {
  return condition.kind == Condition::Kind::kComparison && !condition.comparison.label;
}

bool is_whole_match(const Comparison& comparison) {
  return comparison.relation == Comparison::Relation::kMatches &&
         comparison.members == Comparison::Members::kNoSet;
}

TextTest size_test(const Comparison& comparison, const QueryText& source) {
  const std::optional<double> bound = parse_number(comparison.pattern, '.');
  if (!bound) {
    QueryText{source.text, source.name, "match it with = and a regular expression"}.fail(
        comparison.pattern_offset, "comparing text by size is not supported");
  }
  return [limit = *bound, wanted = comparison.relation](std::string_view value) {
    return holds(wanted, parse_number(value, '.').value_or(NAN) <=> limit);
  };
}

class TestCompiler {
 public:
  explicit TestCompiler(const Lookup& lookup)
      : lookup_(lookup), index_(lookup.index), source_(lookup.source), context_(lookup.context) {}

  /// The conditions that a form alone decides are tested first, since their types have postings.
  [[nodiscard]] TokenTest compile(Condition condition) {
    settle_layers(condition);
    if (is_by_form(condition)) return form_test(condition);
    Condition by_form;
    Condition by_place;
    for (Condition& part : condition.kind == Condition::Kind::kAll ? std::span(condition.parts)
                                                                   : std::span(&condition, 1))
      (is_by_form(part) ? by_form : by_place).parts.push_back(std::move(part));
    TokenTest test = form_test(by_form.parts.size() == 1 ? by_form.parts[0] : by_form);
    PlaceTest chain;
    chain.first = add_checks(by_place, PlaceTest::kAccepted, PlaceTest::kRejected, chain);
    test.require(std::move(chain));
    return test;
  }

 private:
  void settle_layers(Condition& condition) {
    if (condition.is_joining()) {
      for (Condition& part : condition.parts) settle_layers(part);
    }
    if (!is_plain(condition)) return;
    Comparison& own = condition.comparison;
    std::optional<ValueMatcher> matcher;
    const auto wanted = [&](std::string_view value) {
      if (!matcher) matcher.emplace(std::array{&own}, TextOptions(), *source_);
      return matcher->matches(value);
    };
    own.field = settle_layer(*index_, own.field, wanted, *context_);
    if (layers_.contains(own.field)) return;
    const std::optional<LayerView> layer = LayerView::find(*index_, own.field);
    if (!layer)
      source_->fail(own.field_offset, fmt::format("the corpus has no layer \"{}\"", own.field));
    layers_.emplace(own.field, *layer);
  }

  [[nodiscard]] bool is_by_form(const Condition& condition) const {
    if (is_plain(condition)) return layers_.at(condition.comparison.field).is_by_form();
    if (condition.kind == Condition::Kind::kRelation) {
      return std::ranges::all_of(condition.terms, [&](const Term& term) {
        const std::optional<LayerView> layer = LayerView::find(*index_, term.field);
        return term.kind == Term::Kind::kNumber || (layer && layer->is_by_form());
      });
    }
    return condition.is_joining() &&
           std::ranges::all_of(condition.parts,
                               [&](const Condition& part) { return is_by_form(part); });
  }

  [[nodiscard]] TokenTest form_test(const Condition& condition) const {
    if (condition.is_empty()) return TokenTest::any(*index_);
    const Comparison& own = condition.comparison;
    if (condition.kind == Condition::Kind::kComparison && layers_.at(own.field).is_word() &&
        is_whole_match(own) && !own.ignore_accents && !own.has_dotless_i) {
      if (const std::optional<std::string> literal = literal_of(own)) {
        const std::string word = text::normalize(*literal, index_->text_options());
        return TokenTest::of_word(*index_, text::fold_case(word),
                                  own.ignore_case ? std::nullopt : std::optional(word));
      }
    }
    return TokenTest::of_forms(*index_, forms_of(condition));
  }

  /// The comparisons must all have the same layer and flags.
  [[nodiscard]] TextTest text_test(std::span<const Comparison* const> comparisons) const {
    if (comparisons[0]->relation != Comparison::Relation::kMatches)
      return size_test(*comparisons[0], *source_);
    return [matcher = std::make_shared<ValueMatcher>(
                comparisons, layers_.at(comparisons[0]->field).spelling(), *source_)](
               std::string_view value) { return matcher->matches(value); };
  }

  [[nodiscard]] FormSet forms_of(std::span<const Comparison* const> comparisons) const {
    return select_by_value(*index_, layers_.at(comparisons[0]->field), text_test(comparisons),
                           *context_);
  }

  [[nodiscard]] FormSet forms_of(const Condition& condition) const {
    if (condition.kind == Condition::Kind::kComparison)
      return forms_of(std::array{&condition.comparison});
    if (condition.kind == Condition::Kind::kRelation) {
      const Predicate holds = compile_relation(lookup_, condition);
      return select_forms(
          *index_, [&](std::uint32_t form) { return holds({.form = form}); }, *context_);
    }
    const bool needs_all = condition.kind == Condition::Kind::kAll;
    FormSet forms((index_->forms() + 31) / 32, needs_all ? ~0U : 0U);
    const auto add = [&](const FormSet& other) {
      for (std::size_t i = 0; i < forms.size(); ++i)
        forms[i] = needs_all ? forms[i] & other[i] : forms[i] | other[i];
    };
    // Alternatives on one layer are gathered, so that a long list takes one pass over the values.
    std::map<std::tuple<std::string, bool, bool>, std::vector<const Comparison*>> alike;
    for (const Condition& part : condition.parts) {
      const Comparison& own = part.comparison;
      if (needs_all || part.kind != Condition::Kind::kComparison || !is_whole_match(own)) {
        add(forms_of(part));
      } else {
        alike[{own.field, own.ignore_case, own.ignore_accents}].push_back(&own);
      }
    }
    for (const auto& [kind, comparisons] : alike) add(forms_of(comparisons));
    if (condition.kind == Condition::Kind::kNot)
      std::ranges::transform(forms, forms.begin(), std::bit_not());
    return forms;
  }

  /// Works from the end, so that each check knows where it leads. Returns the first.
  std::uint32_t add_checks(const Condition& condition, std::uint32_t on_pass, std::uint32_t on_fail,
                           PlaceTest& chain) const {
    if (is_by_form(condition)) return chain.add({{}, forms_of(condition), on_pass, on_fail});
    if (is_plain(condition)) {
      const LayerView& layer = layers_.at(condition.comparison.field);
      const TextTest fits = text_test(std::array{&condition.comparison});
      return chain.add({layer, select_values(layer, fits, *context_), on_pass, on_fail});
    }
    if (!condition.is_joining())
      return chain.add({{}, {}, on_pass, on_fail, compile_predicate(lookup_, condition)});
    if (condition.kind == Condition::Kind::kNot) std::swap(on_pass, on_fail);
    std::uint32_t& next = condition.kind == Condition::Kind::kAll ? on_pass : on_fail;
    for (std::size_t i = condition.parts.size(); i > 0; --i)
      next = add_checks(condition.parts[i - 1], on_pass, on_fail, chain);
    return next;
  }

  Lookup lookup_;
  const IndexData* index_;
  const QueryText* source_;
  const Context* context_;
  std::map<std::string, LayerView> layers_;
};

}  // namespace

TokenTest compile_test(const Lookup& lookup, Condition condition) {
  return TestCompiler(lookup).compile(std::move(condition));
}

std::string settle_layer(const IndexData& index, const std::string& name, const TextTest& wanted,
                         const Context& context) {
  if (index.has_layer(name)) return name;
  if (name == "lemma_lc" && !index.has_layer("lemma")) {
    tell(context, Severity::kNote, "the corpus has no lemmas; took the words for lemma_lc");
    return "lc";
  }
  if (name != "tag" || !index.has_layer("xpos") || !index.has_layer("pos") ||
      has_value(LayerView::require(index, "xpos"), wanted) ||
      !has_value(LayerView::require(index, "pos"), wanted))
    return name;
  tell(context, Severity::kNote,
       "tag stands for xpos, which has no such value; took pos, which has");
  return "pos";
}

}  // namespace wordwarp::concord
