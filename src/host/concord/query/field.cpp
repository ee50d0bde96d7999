#include "concord/query/field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <compare>
#include <memory>

#include "concord/index/spellings.hpp"
#include "concord/index/typed_values.hpp"
#include "concord/query/value_matcher.hpp"
#include "text/documents/lines.hpp"
#include "text/unicode.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

using Relation = Comparison::Relation;
using Reading = TypedValues::Reading;

std::optional<Field> find_document_field(const IndexData& index, std::string_view name) {
  const Regions documents = Regions::documents(index);
  const std::optional<std::size_t> attribute = documents.find_attribute(name);
  if (name == "document" || (!attribute && text::fold_case(name) == "document"))
    return Field(index, documents, std::nullopt);
  return attribute ? std::optional(Field(index, documents, attribute)) : std::nullopt;
}

/// The region's own name may hold an underscore too.
std::optional<Field> find_region_field(const IndexData& index, std::string_view name) {
  for (std::size_t at = 0; (at = name.find('_', at + 1)) != std::string_view::npos;) {
    const std::optional<Regions> regions = Regions::find(index, name.substr(0, at));
    if (!regions) continue;
    if (const std::optional<std::size_t> attribute = regions->find_attribute(name.substr(at + 1)))
      return Field(index, *regions, attribute);
  }
  return std::nullopt;
}

/// What a field's values are compared with.
struct Bound {
  double value;
  /// For a date, the unit of its finest part. Finer parts are ignored, so 1887-05-01 is at most
  /// 1887.
  double precision = 0;
};

/// The one value that the readings give, if they agree.
std::optional<Bound> agreed_bound(std::string_view typed, std::span<const Reading> readings) {
  const WrittenDate date = parse_date(typed);
  const std::array all{parse_number(typed, '.'), parse_number(typed, ','), date.day_first,
                       date.month_first};
  std::optional<Bound> bound;
  for (const Reading reading : readings) {
    const std::optional<double> value = all.at(reading);
    if (!value) continue;
    if (bound && bound->value != *value) return std::nullopt;
    bound = {*value, reading >= TypedValues::kDayFirst ? date.precision : 0};
  }
  return bound;
}

/// A plain number such as 1.5 is taken as it stands, unless the field's way of writing numbers
/// would read it differently. Against dates, a plain number is a year.
std::optional<Bound> read_bound(std::string_view typed, std::span<const Reading> readings) {
  double plain = 0;
  const char* end = typed.data() + typed.size();
  const bool is_plain = !typed.empty() && std::from_chars(typed.data(), end, plain).ptr == end;
  const std::optional<Bound> bound = agreed_bound(typed, readings);
  if (readings[0] >= TypedValues::kDayFirst) {
    const bool is_year = is_plain && typed.size() <= 4 && plain == std::floor(plain);
    return is_year ? Bound{plain * kDateYear, kDateYear} : bound;
  }
  if (is_plain) return bound && bound->value != plain ? std::nullopt : std::optional(Bound{plain});
  return bound ? bound
               : agreed_bound(typed,
                              std::array{TypedValues::kDecimalPoint, TypedValues::kDecimalComma});
}

ValueTest order_test(const std::shared_ptr<const TypedValues>& values, const Comparison& comparison,
                     const QueryText& source, const Context& context) {
  const std::string& typed = comparison.pattern;
  const bool is_number = parse_number(typed, '.') || parse_number(typed, ',');
  const TypedValues::Verdict numbers = values->as_numbers();
  const TypedValues::Verdict dates = values->as_dates();
  const bool has_dates =
      dates.readable > numbers.readable || (!is_number && dates.readable == numbers.readable);
  const TypedValues::Verdict& verdict = has_dates ? dates : numbers;
  const char* const kind = has_dates ? "date" : "number";
  const auto refuse = [&](std::size_t offset, const std::string& problem, const char* remedy) {
    QueryText{source.text, source.name, remedy}.fail(offset, problem);
  };

  if (verdict.readable <= verdict.strays) {
    if (is_number && verdict.strays > 0) {
      refuse(comparison.field_offset,
             fmt::format(R"({} is text, such as "{}", and neither a number nor a date)",
                         comparison.field, verdict.first_stray),
             "match it with = and a regular expression");
    }
    return [typed, wanted = comparison.relation](std::string_view value) {
      return !value.empty() && holds(wanted, value <=> typed);
    };
  }
  if (!verdict.ambiguity.empty()) {
    refuse(comparison.field_offset,
           fmt::format("{} cannot be compared: {}", comparison.field, verdict.ambiguity),
           has_dates ? "write the corpus's dates as 2005-02-01"
                     : "write the corpus's numbers as 1234.5");
  }
  const std::optional<Bound> bound = read_bound(typed, verdict.readings);
  if (!bound) {
    refuse(comparison.pattern_offset,
           fmt::format("{} is a {}, and this is none or can be read in two ways", comparison.field,
                       kind),
           has_dates ? "write it as 1999 or 1999-12-25" : "write it as 1000 or 2.5");
  }
  if (verdict.strays > 0) {
    tell(context, Severity::kWarning,
         fmt::format(R"({} has {} that no comparison fits, such as "{}", which is no {})",
                     comparison.field, count_of(verdict.strays, "value"), verdict.first_stray,
                     kind));
  }
  return [values, limit = bound.value_or(Bound()), reading = verdict.readings[0],
          wanted = comparison.relation](std::string_view value) {
    const double own = values->read(value, reading);
    const double finer = limit.precision > 0 ? std::fmod(own, limit.precision) : 0;
    return holds(wanted, (own - finer) <=> limit.value);
  };
}

}  // namespace

bool holds(Relation wanted, std::partial_ordering order) {
  if (std::is_eq(order)) return wanted != Relation::kLess && wanted != Relation::kGreater;
  if (wanted == Relation::kMatches) return false;
  return wanted == Relation::kLess || wanted == Relation::kAtMost ? std::is_lt(order)
                                                                  : std::is_gt(order);
}

Field Field::named(const IndexData& index, const std::string& name, std::string_view flag,
                   const Context& context) {
  const QueryText source{name, flag};
  source.check();
  return find(index, {.field = name}, source, context);
}

Field Field::find(const IndexData& index, const Comparison& comparison, const QueryText& source,
                  const Context& context) {
  std::string_view name = comparison.field;
  if (name.starts_with("match.")) name.remove_prefix(6);
  std::optional<Field> field = find_document_field(index, name);
  if (!field) field = find_region_field(index, name);
  if (field) return *field;
  // CWB writes `text_year` for the field `year`, and Sketch Engine `doc.year`.
  const std::size_t join = name.find_first_of("_.");
  const std::string_view element = name.substr(0, join);
  const std::string_view bare = name.substr(join + 1);
  const bool names_document =
      text::is_among(element, " text doc document file article novel book ") ||
      element == index.schema().document_tag;
  field = find_document_field(index, bare);
  if (!field || !names_document) {
    QueryText{source.text, source.name, describe_fields(index)}.fail(
        comparison.field_offset, fmt::format("no document has a field \"{}\"", name));
  }
  if (element != "text" && element != "doc") {
    tell(context, Severity::kNote,
         fmt::format("there is no field {}; took the documents' own {}", name, bare));
  }
  return *field;
}

ValueTest Field::test_for(const Comparison& comparison, const QueryText& source,
                          const Context& context) const {
  if (comparison.relation == Relation::kMatches) {
    return
        [matcher = std::make_shared<ValueMatcher>(std::array{&comparison}, TextOptions(), source)](
            std::string_view value) { return matcher->matches(value); };
  }
  const auto values = std::make_shared<TypedValues>();
  regions_.for_each([&](const Region& region) { values->add(value(region)); }, context);
  return order_test(values, comparison, source, context);
}

std::string describe_fields(const IndexData& index) {
  std::vector<std::string> names = index.field_names();
  for (const RegionSchema& region : index.schema().regions) {
    for (const std::string& attribute : region.attributes)
      names.push_back(region.name + "_" + attribute);
  }
  return fmt::format("the fields are {}", fmt::join(names, ", "));
}

}  // namespace wordwarp::concord
