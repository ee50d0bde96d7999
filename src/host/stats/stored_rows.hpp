#pragma once

#include <span>
#include <string>
#include <vector>

#include "stats/list_data.hpp"

namespace wordwarp::stats {

struct StoredRow {
  std::string label;
  /// One for each further column of text.
  std::vector<std::string> texts;
  /// One for each column but the first.
  std::vector<double> values;
};

/// For a list that is short enough to be spelled out in memory.
class StoredRows final : public Rows {
 public:
  explicit StoredRows(std::vector<StoredRow> rows) : rows_(std::move(rows)) {}

  [[nodiscard]] RowBlock fetch(base::Stretch rows) const override {
    RowBlock block;
    for (const StoredRow& row : std::span(rows_).subspan(rows.begin, rows.size())) {
      block.labels.push_back(row.label);
      for (const std::string& text : row.texts) block.texts.push_back(text);
      block.values.insert(block.values.end(), row.values.begin(), row.values.end());
    }
    return block;
  }

 private:
  std::vector<StoredRow> rows_;
};

}  // namespace wordwarp::stats
