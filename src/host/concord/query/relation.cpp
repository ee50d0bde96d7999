#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/context.hpp"
#include "concord/index/layer_view.hpp"
#include "concord/index/spellings.hpp"
#include "concord/query/field_values.hpp"
#include "concord/query/predicate.hpp"
#include "concord/query/value_matcher.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

/// A layer or a field at some label's token.
class Values {
 public:
  Values(const Lookup& lookup, const Term& term)
      : index_(lookup.index), label_(term.label), layer_(LayerView::find(*index_, term.field)) {
    if (layer_) return;
    if (term.label == kOwnToken && term.field.find('_') == std::string::npos) {
      lookup.source->fail(
          term.offset,
          fmt::format(R"(the corpus has no layer "{}", and a value needs quotes)", term.field));
    }
    field_ = std::make_shared<FieldValues>(
        Field::find(*index_, {.field = term.field, .field_offset = term.offset}, *lookup.source,
                    *lookup.context),
        *lookup.context);
  }

  [[nodiscard]] std::size_t size() const {
    return layer_ ? layer_->values() : field_->values().size();
  }
  [[nodiscard]] std::string_view text(std::uint32_t id, std::string& storage) const {
    return layer_ ? layer_->value(id, storage) : field_->values()[id];
  }
  [[nodiscard]] std::uint32_t id_at(std::uint64_t position) const {
    return layer_ ? layer_->value_at(position) : field_->value_at(position);
  }
  [[nodiscard]] std::optional<std::uint32_t> id(const Places& places) const {
    if (places.form && layer_) return layer_->value_of(*places.form);
    const auto position = places.position_of(label_);
    return position ? std::optional(id_at(*position)) : std::nullopt;
  }

  /// For each value, how many tokens have a value with the same spelling.
  [[nodiscard]] std::vector<double> frequencies(const Context& context) const {
    std::vector<double> counts(size());
    for (std::uint64_t at = 0; at < index_->tokens(); ++at) {
      if (at % (1 << 20) == 0) base::throw_if_cancelled(context);
      ++counts[id_at(at)];
    }
    base::WordTable spellings;
    std::vector<std::uint32_t> spelling_of(size());
    std::vector<double> sums(size());
    std::string storage;
    for (std::uint32_t id = 0; id < size(); ++id)
      sums[spelling_of[id] = spellings.intern(text(id, storage))] += counts[id];
    for (std::uint32_t id = 0; id < size(); ++id) counts[id] = sums[spelling_of[id]];
    return counts;
  }

 private:
  const IndexData* index_;
  Label label_;
  std::optional<LayerView> layer_;
  std::shared_ptr<const FieldValues> field_;
};

double measure(Term::Kind kind, std::string_view value) {
  if (kind == Term::Kind::kMembers) return static_cast<double>(members_of(value).size());
  if (kind != Term::Kind::kLength) return parse_number(value, '.').value_or(NAN);
  return static_cast<double>(std::ranges::count_if(value, std::not_fn(text::is_continuation)));
}

/// It gives NaN where there is no number, which no relation fits.
std::function<double(const Places&)> number_of(const Lookup& lookup, const Term& term) {
  if (term.kind == Term::Kind::kNumber)
    return [number = term.number](const Places&) { return number; };
  if (term.field.empty()) {
    return [term](const Places& places) {
      const auto at = [&](Label label) {
        const auto position = places.position_of(label);
        return position ? static_cast<double>(*position) : NAN;
      };
      if (term.kind == Term::Kind::kPosition) return at(term.label);
      const double distance = at(term.label) - at(term.other);
      return term.kind == Term::Kind::kDistance ? distance : std::abs(distance);
    };
  }
  const Values values(lookup, term);
  std::vector<double> numbers;
  if (term.kind == Term::Kind::kFrequency) numbers = values.frequencies(*lookup.context);
  std::string storage;
  for (std::size_t id = numbers.size(); id < values.size(); ++id)
    numbers.push_back(measure(term.kind, values.text(static_cast<std::uint32_t>(id), storage)));
  return [values, numbers = std::move(numbers)](const Places& places) {
    const auto id = values.id(places);
    return id ? numbers[*id] : NAN;
  };
}

Predicate have_same_text(Values left, Values right, const Comparison& flags) {
  const auto plain = [flags](std::string_view value, std::string& storage) {
    if (flags.has_dotless_i) value = storage = text::lower_turkic_i(value);
    if (flags.ignore_accents) value = storage = text::strip_accents(value);
    if (flags.ignore_case) value = storage = text::fold_case(value);
    return value;
  };
  return [left = std::move(left), right = std::move(right), plain](const Places& places) {
    const auto one = left.id(places);
    const auto other = right.id(places);
    std::array<std::string, 2> storage;
    return one && other &&
           plain(left.text(*one, storage[0]), storage[0]) ==
               plain(right.text(*other, storage[1]), storage[1]);
  };
}

}  // namespace

Predicate compile_relation(const Lookup& lookup, const Condition& relation) {
  const Term& left = relation.terms[0];
  const Term& right = relation.terms[1];
  const Comparison::Relation wanted = relation.comparison.relation;
  if (left.kind == Term::Kind::kValue && right.kind == Term::Kind::kValue) {
    if (wanted != Comparison::Relation::kMatches) {
      QueryText{lookup.source->text, lookup.source->name, "for numbers, put int() around each side"}
          .fail(left.offset, "comparing text by size is not supported");
    }
    Values first(lookup, left);
    return have_same_text(std::move(first), {lookup, right}, relation.comparison);
  }
  return [one = number_of(lookup, left), other = number_of(lookup, right),
          wanted](const Places& places) { return holds(wanted, one(places) <=> other(places)); };
}

}  // namespace wordwarp::concord
