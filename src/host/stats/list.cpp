#include <fmt/format.h>

#include <algorithm>

#include "stats/list_data.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/tagger.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {

ListData::ListData(const std::string& label, const std::vector<ListColumn>& measures,
                   std::uint64_t corpus_tokens)
    : columns{{label}, {"count", true}, {"per_million"}, {"documents", true}},
      tokens(corpus_tokens) {
  columns.insert(columns.end(), measures.begin(), measures.end());
}

std::size_t ListData::sort_column(const ListOptions& options, std::string_view usual) {
  const auto plain = [](std::string_view name) {
    std::string key = text::to_lower(printable(name));
    std::erase_if(key, [](char byte) { return byte == '_' || byte == '-'; });
    return key == "ll" ? "loglikelihood" : key;
  };
  std::vector<std::string_view> names;
  for (const ListColumn& column : columns) {
    if (plain(column.name) == plain(options.sort.empty() ? usual : options.sort)) {
      charted = std::max<std::size_t>(names.size(), 1);
      return names.size();
    }
    names.push_back(column.name);
  }
  throw UsageError(fmt::format("--sort takes one of the columns {}, not \"{}\"",
                               fmt::join(names, ", "), options.sort));
}

void ListData::set_rows(std::unique_ptr<const Rows> all, std::uint64_t count,
                        const ListOptions& options) {
  rows = std::move(all);
  size_before_limit = count;
  size = std::min(count, options.limit.value_or(count));
}

concord::Subcorpus subcorpus_for(const concord::IndexData& index, const ListOptions& options,
                                 const Context& context) {
  concord::Subcorpus subcorpus(index, options.where, context);
  subcorpus.cut_at(options.within, context);
  return subcorpus;
}

concord::Plan plan_for(const concord::IndexData& index, Query query, const ListOptions& options,
                       const Context& context) {
  if (const std::string& where = options.where; !where.empty())
    query.where = query.where.empty() ? where : fmt::format("({}) & ({})", query.where, where);
  if (query.within.empty()) query.within = options.within;
  return concord::compile(index, query, context, options.locale);
}

std::string name_of(const Query& query) {
  return printable(query.cql.empty() ? query.words : query.cql);
}

}  // namespace stats

List::List(stats::ListData data, const Index& index) {
  if (const std::string& source = index.tagger_source(); !source.empty())
    data.method += "; " + describe_tagging(printable(source));
  data_ = std::make_shared<stats::ListData>(std::move(data));
}

const std::vector<ListColumn>& List::columns() const { return data_->columns; }
std::uint64_t List::rows() const { return data_->size; }
std::uint64_t List::rows_before_limit() const { return data_->size_before_limit; }
std::uint64_t List::tokens() const { return data_->tokens; }
const std::string& List::method() const { return data_->method; }
const std::string& List::backend() const { return data_->execution.backend; }
const Execution& List::execution() const { return data_->execution; }

ListRows List::fetch(std::uint64_t first, std::uint64_t count) const {
  first = std::min(first, rows());
  stats::RowBlock block = data_->rows->fetch({first, first + std::min(count, rows() - first)});
  ListRows result{.values = std::move(block.values)};
  for (std::size_t i = 0; i < block.labels.size(); ++i) result.labels.emplace_back(block.labels[i]);
  for (std::size_t i = 0; i < block.texts.size(); ++i) result.texts.emplace_back(block.texts[i]);
  return result;
}

void List::write(const TextSink& sink, LineFormat format, const Context& context) const {
  stats::write_list(*data_, format, sink, context);
}

}  // namespace wordwarp
