#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/stretch.hpp"
#include "base/word_list.hpp"
#include "wordwarp/lists.hpp"

namespace wordwarp::stats {

/// Labels hold no control character.
struct RowBlock {
  base::WordList labels;
  std::vector<double> values;
};

/// Rows in their final order. Threads may call it at once.
class Rows {
 public:
  Rows() = default;
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  virtual ~Rows() = default;

  [[nodiscard]] virtual RowBlock fetch(base::Stretch rows) const = 0;
};

/// What a `List` holds.
struct ListData {
  /// Starts with the columns that every list has.
  ListData(const std::string& label, const std::vector<ListColumn>& measures,
           std::uint64_t corpus_tokens);

  /// The place of the column that the options name, else of the usual one.
  [[nodiscard]] std::size_t sort_column(const ListOptions& options, std::string_view usual) const;
  void set_rows(std::unique_ptr<const Rows> all, std::uint64_t count, const ListOptions& options);

  std::vector<ListColumn> columns;
  std::unique_ptr<const Rows> rows;
  std::uint64_t size = 0;
  std::uint64_t size_before_limit = 0;
  std::uint64_t tokens;
  std::string method;
  Execution execution;
};

void write_list(const ListData& list, LineFormat format, const TextSink& sink,
                const Context& context);

}  // namespace wordwarp::stats
