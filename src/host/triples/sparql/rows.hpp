#pragma once

#include <algorithm>
#include <vector>

#include "triples/store_file.hpp"

namespace wordwarp::triples {

/// Solutions, one after another. Each has a term or `kNoTerm` for every variable.
struct Rows {
  [[nodiscard]] std::size_t size() const { return cells.size() / width; }
  [[nodiscard]] bool empty() const { return cells.empty(); }
  [[nodiscard]] const TermId* operator[](std::size_t row) const { return &cells[row * width]; }
  TermId* operator[](std::size_t row) { return &cells[row * width]; }

  void add(const TermId* row) { cells.insert(cells.end(), row, row + width); }

  /// Drops each row for whose number `stays` is false. It is asked about the rows in order.
  void keep(const auto& stays) {
    std::size_t kept = 0;
    for (std::size_t row = 0, rows = size(); row < rows; ++row) {
      if (!stays(row)) continue;
      if (kept != row) std::copy_n((*this)[row], width, (*this)[kept]);
      ++kept;
    }
    cells.resize(kept * width);
  }

  std::size_t width = 1;
  std::vector<TermId> cells;
};

}  // namespace wordwarp::triples
