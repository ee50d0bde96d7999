#include "triples/sparql/evaluator.hpp"

#include <fmt/chrono.h>

#include <chrono>

#include "base/context.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::triples {
namespace {

std::uint64_t nanoseconds_on_first_rank(const Context& context) {
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  return sync::gather_values<std::int64_t>(context, {now.count()})[0];
}

}  // namespace

Evaluator::Evaluator(const StoreFile& store, const Context& context)
    : store_(&store), context_(&context), began_(nanoseconds_on_first_rank(context)) {}

std::string_view Evaluator::term(TermId id) const {
  if (id == kNoTerm) return {};
  const std::size_t computed = std::size_t{id} - store_->terms();
  return computed < computed_.size() ? computed_.words()[computed] : store_->term(id);
}

TermId Evaluator::id_of(const Value& value) {
  return value ? store_->terms() + computed_.intern(value.term()) : kNoTerm;
}

Evaluator::Place Evaluator::place_of(const TermId* row, std::uint64_t turn) const {
  return {row, base::random_bits(began_, turn)};
}

Value Evaluator::evaluate(const Expression& expression, const TermId* row) {
  Place place = place_of(row, turns_++);
  return evaluate(expression, place);
}

TermId Evaluator::evaluate_to_id(const Expression& expression, const TermId* row) {
  return expression.kind == Expression::Kind::kVariable ? row[expression.variable]
                                                        : id_of(evaluate(expression, row));
}

void Evaluator::assign(std::span<const Assignment> assignments, Rows& rows) {
  for (const auto& [expression, variable] : assignments) {
    base::throw_if_cancelled(*context_);
    for (std::size_t row = 0; row < rows.size(); ++row)
      rows[row][variable] = evaluate_to_id(expression, rows[row]);
  }
}

bool Evaluator::filter(const Expression& condition, Rows& rows) {
  constexpr std::size_t kRowsPerTask = 1024;
  std::vector<std::optional<bool>> truths(rows.size());
  base::parallel_ranges(rows.size(), kRowsPerTask,
                        rows.size() > kRowsPerTask ? thread_count(*context_) : 1,
                        [&](std::size_t begin, std::size_t end) {
                          base::throw_if_cancelled(*context_);
                          for (std::size_t row = begin; row < end; ++row) {
                            Place place = place_of(rows[row], turns_ + row);
                            truths[row] = evaluate(condition, place).truth();
                          }
                        });
  turns_ += rows.size();
  rows.keep([&](std::size_t row) { return truths[row] == true; });
  return std::ranges::any_of(truths, [](std::optional<bool> truth) { return !truth; });
}

Value Evaluator::evaluate(const Expression& expression, Place& place) const {
  const std::vector<Expression>& arguments = expression.arguments;
  switch (expression.kind) {
    case Expression::Kind::kConstant:
      return expression.constant;
    case Expression::Kind::kVariable:
      return value(place.row[expression.variable]);
    case Expression::Kind::kRandom: {
      const std::uint64_t bits = base::random_bits(place.key, place.draws++);
      return Value::floating(static_cast<double>(bits >> 11) * 0x1p-53, Value::Type::kDouble);
    }
    case Expression::Kind::kNow: {
      const auto seconds = static_cast<std::time_t>(began_ / 1'000'000'000);
      return cast(Value::string(fmt::format("{:%FT%TZ}", fmt::gmtime(seconds))), "dateTime");
    }
    case Expression::Kind::kCall:
      return call(expression, place);
    case Expression::Kind::kOr:
    case Expression::Kind::kAnd:
    case Expression::Kind::kIn:
      return any_is(expression.kind != Expression::Kind::kAnd, expression, place);
    case Expression::Kind::kIf: {
      const std::optional<bool> truth = evaluate(arguments[0], place).truth();
      return truth ? evaluate(arguments[*truth ? 1 : 2], place) : Value();
    }
    case Expression::Kind::kBound:
      return Value::boolean(place.row[arguments[0].variable] != kNoTerm);
    case Expression::Kind::kCoalesce:
      for (const Expression& argument : arguments) {
        if (Value found = evaluate(argument, place)) return found;
      }
  }
  return {};
}

Value Evaluator::call(const Expression& expression, Place& place) const {
  std::vector<Value> values;
  values.reserve(expression.arguments.size());
  for (const Expression& argument : expression.arguments) {
    if (!values.emplace_back(evaluate(argument, place))) return {};
  }
  return expression.function->call(values);
}

/// Evaluates ||, && and IN. One argument with the `wanted` truth settles it, even if another is an
/// error.
Value Evaluator::any_is(bool wanted, const Expression& expression, Place& place) const {
  const bool is_in = expression.kind == Expression::Kind::kIn;
  const Value sought = is_in ? evaluate(expression.arguments[0], place) : Value();
  bool lacks_some = false;
  for (const Expression& argument : std::span(expression.arguments).subspan(is_in ? 1 : 0)) {
    const Value found = evaluate(argument, place);
    const std::optional<bool> truth = is_in ? equals(sought, found) : found.truth();
    if (truth == wanted) return Value::boolean(wanted);
    lacks_some = lacks_some || !truth;
  }
  return lacks_some ? Value() : Value::boolean(!wanted);
}

}  // namespace wordwarp::triples
