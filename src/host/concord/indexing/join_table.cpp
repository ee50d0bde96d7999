#include "concord/indexing/join_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "concord/index/regions.hpp"
#include "text/unicode.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

using Rows = std::vector<std::size_t>;

/// One way to pair a table's rows with documents: the column `key` is matched against the
/// documents' names, or against their field that is also called `key`.
struct Join {
  std::string key;
  /// The rows that fit each new document.
  std::vector<Rows> rows;
  std::vector<bool> is_used;
  Rows replaced;

  Join(const text::MetadataTable& table, std::string column, bool is_by_field,
       const Dictionary& dictionary, const IndexData* old, const Context& context)
      : key(std::move(column)), is_used(table.rows.size()) {
    const text::RowsByKey by_key(table, key);
    replaced = by_key.replaced;
    const auto use = [&](std::string_view value) {
      Rows own = is_by_field ? Rows() : by_key.rows_for(value);
      if (const auto row = is_by_field ? by_key.find(value) : std::nullopt) own = {*row};
      for (const std::size_t row : own) is_used[row] = true;
      return own;
    };
    const auto values =
        is_by_field ? dictionary.fields.values_of(key) : std::vector<std::string_view>();
    if (is_by_field && values.empty()) return;
    for (std::size_t i = 0; i < dictionary.names.size(); ++i)
      rows.push_back(use(is_by_field ? values[i] : dictionary.names[i]));
    if (old == nullptr) return;
    const Regions documents = Regions::documents(*old);
    if (!is_by_field) {
      for (std::uint64_t number = 0; number < old->documents(); ++number) use(old->name({number}));
    } else if (const auto field = documents.find_attribute(text::to_name(key))) {
      documents.for_each([&](const Region& document) { use(document.value(*field)); }, context);
    }
  }

  [[nodiscard]] std::ptrdiff_t used() const { return std::ranges::count(is_used, true); }
};

void tell_of_leftovers(const text::MetadataTable& table, Join& join, const base::WordList& names,
                       bool is_last, const Context& context) {
  if (!join.replaced.empty()) {
    tell(context, Severity::kWarning,
         fmt::format("{} has {} whose `{}` comes again further down, from line {}; the last counts",
                     table.name, count_of(join.replaced.size(), "row"), join.key,
                     table.rows[join.replaced[0]].line));
  }
  for (const std::size_t row : join.replaced) join.is_used[row] = true;
  if (const auto unused = std::ranges::find(join.is_used, false);
      is_last && unused != join.is_used.end()) {
    tell(context, Severity::kWarning,
         fmt::format("no document fits {} of {}, from line {}; the column `{}` must hold a file's "
                     "name or a record's id",
                     count_of(table.rows.size() - join.used(), "row"), table.name,
                     table.rows[unused - join.is_used.begin()].line, join.key));
  }
  if (const auto lone = std::ranges::find(join.rows, Rows());
      lone != join.rows.end() && join.used() > 0) {
    tell(context, Severity::kNote,
         fmt::format("{} has no row for {}, such as {}", table.name,
                     count_of(std::ranges::count(join.rows, Rows()), "document"),
                     names[lone - join.rows.begin()]));
  }
}

}  // namespace

void join_table(const text::MetadataTable& table, Dictionary& dictionary, const IndexData* old,
                bool is_last, const Context& context) {
  if (table.keys.empty()) return;
  Join best(table, table.keys[0], false, dictionary, old, context);
  for (const std::string& key : table.keys) {
    // A record's name may end in its row's number, which a numeric id would fit by chance.
    for (const bool is_by_field : {true, false}) {
      Join own(table, key, is_by_field, dictionary, old, context);
      if (own.used() == 0) continue;
      best = std::move(own);
      break;
    }
    if (best.used() > 0) break;
  }
  dictionary.fields.extend([&](std::size_t document) {
    text::Metadata values;
    for (const std::size_t row : best.rows[document]) {
      std::ranges::copy_if(table.rows[row].fields, std::back_inserter(values),
                           [&](const auto& field) {
                             return field.first != best.key && field.first != table.row_numbers;
                           });
    }
    return values;
  });
  tell_of_leftovers(table, best, dictionary.names, is_last, context);
}

}  // namespace wordwarp::concord
