#include <numeric>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "triples/sparql/grouping.hpp"
#include "triples/sparql/join/join.hpp"
#include "triples/sparql/ordering.hpp"
#include "triples/sparql/results.hpp"
#include "wordwarp/cluster.hpp"

namespace wordwarp {
namespace triples {
namespace {

constexpr std::size_t kBatchRows = 32'768;

/// Takes a query's solutions through its clauses, in the order in which `Query` lists them.
class Answer {
 public:
  /// Without a writer, the rows are only counted.
  Answer(const StoreFile& store, const Query& query, ResultWriter* writer, const Context& context)
      : store_(&store),
        query_(&query),
        writer_(writer),
        context_(&context),
        evaluator_(store, context) {
    if (!query.order.empty()) ordering_.emplace(query, evaluator_, context);
  }

  std::uint64_t write() {
    if (query_->limit == 0) return 0;
    if (query_->is_grouped()) {
      take_groups();
    } else {
      join(*store_, *query_, evaluator_, {[&](Rows& rows) { return take(rows); }}, *context_);
    }
    if (ordering_) {
      const Rows sorted = std::move(*ordering_).finish();
      std::vector<Variable> columns(query_->columns.size());
      std::iota(columns.begin(), columns.end(), 0);
      for (std::size_t begin = 0; begin < sorted.size(); begin += kBatchRows) {
        base::throw_if_cancelled(*context_);
        if (!show(sorted, {begin, std::min(begin + kBatchRows, sorted.size())}, columns)) break;
      }
    }
    return written_;
  }

 private:
  void take_groups() {
    Grouping groups(*query_, evaluator_);
    SolutionSink sink{[&](Rows& rows) {
      groups.add(rows);
      return true;
    }};
    if (groups.only_counts()) sink.take_count = [&](std::uint64_t rows) { groups.add_count(rows); };
    join(*store_, *query_, evaluator_, sink, *context_);
    for (std::size_t begin = 0; begin < groups.size(); begin += kBatchRows) {
      base::throw_if_cancelled(*context_);
      Rows rows = groups.rows(begin, std::min(begin + kBatchRows, groups.size()));
      if (!take(rows)) return;
    }
  }

  /// This and `show` return whether more rows are wanted.
  bool take(Rows& rows) {
    for (const Expression& condition : query_->having) evaluator_.filter(condition, rows);
    evaluator_.assign(query_->assignments, rows);
    if (ordering_) {
      ordering_->add(rows);
      return true;
    }
    const bool wants_more = show(rows, {0, rows.size()}, query_->columns);
    if (!query_->assignments.empty() && !query_->is_distinct && !query_->is_grouped())
      evaluator_.forget_computed();
    return wants_more;
  }

  bool show(const Rows& rows, base::Stretch range, std::span<const Variable> columns) {
    const std::size_t width = columns.size();
    std::size_t size = 0;
    kept_.resize(range.size() * width);
    for (std::size_t row = range.begin; row < range.end && written_ + size < query_->limit; ++row) {
      const std::span<TermId> own = std::span(kept_).subspan(size * width, width);
      for (std::size_t i = 0; i < width; ++i) own[i] = rows[row][columns[i]];
      if (const std::size_t before = seen_.size();
          query_->is_distinct && seen_.intern(base::bytes_of(own)) < before)
        continue;
      ++(skipped_ < query_->offset ? skipped_ : size);
    }
    if (writer_ != nullptr) {
      writer_->write(size, [&](std::size_t row, std::size_t column) {
        return evaluator_.term(kept_[(row * width) + column]);
      });
    }
    return (written_ += size) < query_->limit;
  }

  const StoreFile* store_;
  const Query* query_;
  ResultWriter* writer_;
  const Context* context_;
  Evaluator evaluator_;
  std::optional<Ordering> ordering_;
  base::WordTable seen_;
  std::vector<TermId> kept_;
  std::uint64_t skipped_ = 0;
  std::uint64_t written_ = 0;
};

}  // namespace
}  // namespace triples

std::uint64_t TripleStore::query(const std::string& sparql, ResultFormat format,
                                 const TextSink& sink, const Context& context) const {
  triples::Query query = triples::parse_sparql(sparql);
  const bool writes = is_first_rank(context);
  if (writes && query.shares_a_label) {
    tell(context, Severity::kWarning,
         "SPARQL allows a label such as _:a in only one group, so it was taken for a variable");
  }
  if (query.is_ask) {
    query.limit = std::min<std::uint64_t>(query.limit, 1);
    const std::uint64_t rows = triples::Answer(*file_, query, nullptr, context).write();
    if (writes) triples::write_truth(rows > 0, format, sink);
    return rows;
  }
  std::vector<std::string> names(query.columns.size());
  std::ranges::transform(query.columns, names.begin(),
                         [&](triples::Variable column) { return query.variables[column]; });
  triples::ResultWriter writer(std::move(names), format, sink, context);
  const std::uint64_t rows =
      triples::Answer(*file_, query, writes ? &writer : nullptr, context).write();
  if (writes) writer.finish();
  return rows;
}

}  // namespace wordwarp
