#include "concord/query/subcorpus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <compare>
#include <functional>

#include "base/context.hpp"
#include "concord/query/value_matcher.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

using DocumentTest = std::function<bool(const Document&)>;
using Relation = Comparison::Relation;

std::string describe_fields(const IndexData& index) {
  return fmt::format("the fields are {}", fmt::join(index.field_names(), ", "));
}

/// CWB writes `match.text_year` for the field `year`.
std::size_t find_field(const IndexData& index, const Comparison& comparison,
                       const QueryText& source) {
  const std::vector<std::string> names = index.field_names();
  std::string_view name = comparison.field;
  if (name.starts_with("match.")) name.remove_prefix(6);
  for (const std::string_view each : {name, name.substr(name.find('_') + 1)}) {
    auto found = std::ranges::find(names, each);
    if (found == names.end())
      found = std::ranges::find(names, text::fold_case(each), text::fold_case);
    if (found != names.end()) return found - names.begin();
  }
  QueryText{source.text, source.name, describe_fields(index)}.fail(
      comparison.field_offset, fmt::format("no document has a field \"{}\"", name));
}

/// By the number that the value starts with if the bound is one, so that 1887-05-01 is at most
/// 1887. Otherwise as text, which suits whole dates.
std::partial_ordering compare(std::string_view value, std::string_view bound) {
  if (value.empty()) return std::partial_ordering::unordered;
  double limit = 0;
  const auto [end, error] = std::from_chars(bound.data(), bound.data() + bound.size(), limit);
  if (error != std::errc() || end != bound.data() + bound.size()) return value <=> bound;
  double number = 0;
  if (std::from_chars(value.data(), value.data() + value.size(), number).ec != std::errc())
    return std::partial_ordering::unordered;
  return number <=> limit;
}

DocumentTest compile(const IndexData& index, const Comparison& comparison,
                     const QueryText& source) {
  const std::size_t field = find_field(index, comparison, source);
  if (comparison.relation == Relation::kMatches) {
    const auto matcher =
        std::make_shared<ValueMatcher>(std::array{&comparison}, TextOptions(), source);
    return [=, &index](const Document& document) {
      return matcher->matches(index.field_value(document, field));
    };
  }
  return [field, &index, &comparison](const Document& document) {
    const auto order = compare(index.field_value(document, field), comparison.pattern);
    const Relation wanted = comparison.relation;
    if (std::is_eq(order)) return wanted == Relation::kAtMost || wanted == Relation::kAtLeast;
    return wanted == Relation::kLess || wanted == Relation::kAtMost ? std::is_lt(order)
                                                                    : std::is_gt(order);
  };
}

DocumentTest compile(const IndexData& index, const Condition& condition, const QueryText& source) {
  if (condition.kind == Condition::Kind::kComparison)
    return compile(index, condition.comparison, source);
  std::vector<DocumentTest> parts;
  parts.reserve(condition.parts.size());
  for (const Condition& part : condition.parts) parts.push_back(compile(index, part, source));
  return [parts = std::move(parts), kind = condition.kind](const Document& document) {
    const auto holds = [&](const DocumentTest& part) { return part(document); };
    if (kind == Condition::Kind::kAll) return std::ranges::all_of(parts, holds);
    return std::ranges::any_of(parts, holds) == (kind == Condition::Kind::kAny);
  };
}

}  // namespace

Subcorpus::Subcorpus(const IndexData& index, std::string_view filter, const Context& context)
    : index_(&index) {
  for (std::uint64_t number = 0; number < index.documents(); ++number) {
    if (const Document document = index.document(number); document.begin < document.end)
      documents_.push_back(document);
  }
  count_tokens();
  if (!filter.empty()) narrow(filter, context);
}

void Subcorpus::narrow(std::string_view filter, const Context& context) {
  const QueryText source{filter, "the filter", describe_fields(*index_)};
  narrow(parse_filter(source), source, context);
}

void Subcorpus::narrow(const Condition& condition, const QueryText& source,
                       const Context& context) {
  const DocumentTest holds = compile(*index_, condition, source);
  std::erase_if(documents_, [&](const Document& document) {
    if (document.number % 1024 == 0) base::throw_if_cancelled(context);
    return !holds(document);
  });
  count_tokens();
  if (documents_.empty()) base::tell(context, Severity::kWarning, "no document fits the filter");
}

void Subcorpus::invert() {
  std::vector<Document> others = Subcorpus(*index_, "", {}).documents_;
  std::erase_if(others, [&](const Document& other) { return overlaps({other.begin, other.end}); });
  documents_ = std::move(others);
  count_tokens();
}

void Subcorpus::count_tokens() {
  tokens_before_.assign(1, 0);
  for (const Document& document : documents_)
    tokens_before_.push_back(tokens() + (document.end - document.begin));
}

bool Subcorpus::overlaps(base::Stretch positions) const {
  const auto first = std::ranges::upper_bound(documents_, positions.begin, {}, &Document::end);
  return first != documents_.end() && first->begin < positions.end;
}

std::uint64_t Subcorpus::place_of(std::uint64_t position) const {
  const auto holder = std::ranges::upper_bound(documents_, position, {}, &Document::end);
  if (holder == documents_.end() || !holder->holds(position))
    index_->file().throw_damaged("its list of documents");
  return tokens_before_[holder - documents_.begin()] + (position - holder->begin);
}

}  // namespace wordwarp::concord
