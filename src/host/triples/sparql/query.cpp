#include <fmt/core.h>

#include "base/bytes.hpp"
#include "base/word_table.hpp"
#include "sync/communicator.hpp"
#include "triples/sparql/join.hpp"
#include "triples/sparql/results.hpp"
#include "triples/terms.hpp"
#include "wordwarp/cluster.hpp"

namespace wordwarp {
namespace triples {
namespace {

/// Whether the table lacked these ids, which it now has.
bool is_new(base::WordTable& seen, std::span<const TermId> ids) {
  const std::size_t before = seen.size();
  return seen.intern(base::bytes_of(ids)) == before;
}

std::uint64_t write_rows(const StoreFile& store, const Select& select, ResultWriter* writer,
                         const Context& context) {
  const std::size_t width = select.columns.size();
  base::WordTable seen;
  std::uint64_t skipped = 0;
  std::uint64_t written = 0;
  std::vector<TermId> kept;
  const auto take = [&](const Rows& rows) {
    std::size_t size = 0;
    kept.resize(rows.size() * width);
    for (std::size_t row = 0; row < rows.size() && written + size < select.limit; ++row) {
      const std::span<TermId> own = std::span(kept).subspan(size * width, width);
      for (std::size_t i = 0; i < width; ++i)
        own[i] = rows[row][select.columns[i].variable.value_or(0)];
      if (select.is_distinct && !is_new(seen, own)) continue;
      ++(skipped < select.offset ? skipped : size);
    }
    if (writer != nullptr) {
      writer->write(size, [&](std::size_t row, std::size_t column) {
        const TermId id = kept[(row * width) + column];
        return id == kNoTerm ? std::string_view() : store.term(id);
      });
    }
    return (written += size) < select.limit;
  };
  join(store, select, {take}, context);
  return written;
}

class Counter {
 public:
  Counter(const Select& select, const Column& column) : column_(&column) {
    for (std::size_t i = 0; i < select.variables.size(); ++i) {
      if (column.variable ? i == *column.variable : !select.variables[i].starts_with("_:"))
        variables_.push_back(i);
    }
  }

  [[nodiscard]] bool needs_rows() const { return column_->variable || column_->counts_distinct; }
  void add(std::uint64_t rows) { count_ += rows; }
  void add(const Rows& rows) {
    std::vector<TermId> ids(variables_.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = rows[row][variables_[i]];
      if (column_->variable && ids[0] == kNoTerm) continue;
      count_ += !column_->counts_distinct || is_new(seen_, ids) ? 1 : 0;
    }
  }
  [[nodiscard]] std::string term() const {
    return fmt::format("\"{}\"^^<{}integer>", count_, kXsd);
  }

 private:
  const Column* column_;
  std::vector<std::size_t> variables_;
  base::WordTable seen_;
  std::uint64_t count_ = 0;
};

std::uint64_t write_counts(const StoreFile& store, const Select& select, ResultWriter* writer,
                           const Context& context) {
  if (select.offset > 0 || select.limit == 0) return 0;
  std::vector<Counter> counters;
  counters.reserve(select.columns.size());
  for (const Column& column : select.columns) counters.emplace_back(select, column);
  const auto add = [&](const auto& rows) {
    for (Counter& counter : counters) counter.add(rows);
    return true;
  };
  SolutionSink sink{add};
  if (std::ranges::none_of(counters, &Counter::needs_rows)) sink.take_count = add;
  join(store, select, sink, context);
  std::vector<std::string> terms(counters.size());
  std::ranges::transform(counters, terms.begin(), &Counter::term);
  if (writer != nullptr)
    writer->write(1,
                  [&](std::size_t, std::size_t column) { return std::string_view(terms[column]); });
  return 1;
}

}  // namespace
}  // namespace triples

std::uint64_t TripleStore::query(const std::string& sparql, ResultFormat format,
                                 const TextSink& sink, const Context& context) const {
  const triples::Select select = triples::parse_sparql(sparql);
  std::vector<std::string> names(select.columns.size());
  std::ranges::transform(select.columns, names.begin(), &triples::Column::name);
  triples::ResultWriter writer(std::move(names), format, sink, context);
  const bool writes = is_first_rank(context);
  const std::uint64_t rows = (select.counts ? triples::write_counts : triples::write_rows)(
      *file_, select, writes ? &writer : nullptr, context);
  if (writes) writer.finish();
  return rows;
}

}  // namespace wordwarp
