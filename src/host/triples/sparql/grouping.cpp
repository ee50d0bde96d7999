#include "triples/sparql/grouping.hpp"

#include <cstring>

#include "base/bytes.hpp"

namespace wordwarp::triples {

Grouping::Grouping(const Query& query, Evaluator& evaluator)
    : query_(&query), evaluator_(&evaluator) {
  // Without GROUP BY there is one group, even if there is no solution.
  if (query.keys.empty()) group_of({});
}

bool Grouping::only_counts() const {
  return query_->keys.empty() && std::ranges::all_of(query_->aggregates, [](const Aggregate& one) {
           return !one.argument && !one.is_distinct;
         });
}

void Grouping::add_count(std::uint64_t rows) {
  for (Total& total : totals_) total.count += rows;
}

std::uint32_t Grouping::group_of(std::span<const TermId> key) {
  const std::uint32_t group = groups_.intern(key.empty() ? "" : base::bytes_of(key));
  totals_.resize(groups_.size() * query_->aggregates.size());
  return group;
}

void Grouping::add(Rows& rows) {
  evaluator_->assign(query_->computed_keys, rows);
  std::vector<TermId> key(query_->keys.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < key.size(); ++i) key[i] = rows[row][query_->keys[i]];
    const std::uint32_t group = key.empty() ? 0 : group_of(key);
    for (std::size_t i = 0; i < query_->aggregates.size(); ++i) add(i, group, rows[row]);
  }
}

void Grouping::add(std::size_t number, std::uint32_t group, const TermId* row) {
  const Aggregate& aggregate = query_->aggregates[number];
  const std::optional<Expression>& argument = aggregate.argument;
  Total& total = totals_[(group * query_->aggregates.size()) + number];
  if (argument && argument->kind != Expression::Kind::kVariable && !aggregate.is_distinct)
    return fold(aggregate, evaluator_->evaluate(*argument, row), total);

  const TermId id = argument ? evaluator_->evaluate_to_id(*argument, row) : 0;
  if (aggregate.is_distinct) {
    scratch_ = {static_cast<TermId>(number), group, id};
    for (std::size_t i = 0; !argument && i < query_->in_patterns.size(); ++i)
      scratch_.push_back(row[query_->in_patterns[i]]);
    const std::size_t before = seen_.size();
    if (seen_.intern(base::bytes_of(std::span(scratch_))) < before) return;
  }
  if (aggregate.kind != Aggregate::Kind::kCount)
    return fold(aggregate, evaluator_->value(id), total);
  total.count += id == kNoTerm ? 0 : 1;
}

/// COUNT and SAMPLE pass over a missing value. Any other aggregate that meets one has no result.
void Grouping::fold(const Aggregate& aggregate, Value value, Total& total) {
  const Aggregate::Kind kind = aggregate.kind;
  if (!value && (kind == Aggregate::Kind::kCount || kind == Aggregate::Kind::kSample)) return;
  ++total.count;
  if (kind == Aggregate::Kind::kCount) return;
  if (kind == Aggregate::Kind::kConcat && value)
    value = value.type == Value::Type::kBlank ? Value() : Value::string(std::move(value.text));
  if (total.count == 1) {
    total.value = values_.size();
    values_.push_back(std::move(value));
    return;
  }
  Value& so_far = values_[total.value];
  if (!so_far) return;
  if (kind == Aggregate::Kind::kSum || kind == Aggregate::Kind::kAverage) {
    so_far = calculate('+', so_far, value);
  } else if (!value || (kind == Aggregate::Kind::kMin && order(value, so_far) < 0) ||
             (kind == Aggregate::Kind::kMax && order(value, so_far) > 0)) {
    so_far = std::move(value);
  } else if (kind == Aggregate::Kind::kConcat) {
    so_far.text.append(aggregate.separator).append(value.text);
  }
}

Value Grouping::result(const Aggregate& aggregate, const Total& total) const {
  const Aggregate::Kind kind = aggregate.kind;
  Value count = Value::number(static_cast<long long>(total.count));
  const bool adds = kind == Aggregate::Kind::kSum || kind == Aggregate::Kind::kAverage;
  if (kind == Aggregate::Kind::kCount || (adds && total.count == 0)) return count;
  if (total.count == 0) return kind == Aggregate::Kind::kConcat ? Value::string("") : Value();
  const Value& value = values_[total.value];
  if (kind == Aggregate::Kind::kAverage) return calculate('/', value, count);
  return adds ? calculate('+', value, Value::number(0)) : value;
}

Rows Grouping::rows(std::size_t begin, std::size_t end) {
  const std::size_t width = query_->variables.size();
  const std::vector<Aggregate>& aggregates = query_->aggregates;
  Rows rows{width, std::vector((end - begin) * width, kNoTerm)};
  for (std::size_t group = begin; group < end; ++group) {
    TermId* row = rows[group - begin];
    const std::string_view key = groups_.words()[group];
    for (std::size_t i = 0; i < query_->keys.size(); ++i)
      std::memcpy(&row[query_->keys[i]], &key[i * sizeof(TermId)], sizeof(TermId));
    for (std::size_t i = 0; i < aggregates.size(); ++i) {
      const Total& total = totals_[(group * aggregates.size()) + i];
      row[aggregates[i].result] = evaluator_->id_of(result(aggregates[i], total));
    }
  }
  return rows;
}

}  // namespace wordwarp::triples
