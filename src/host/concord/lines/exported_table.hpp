#pragma once

#include <string>
#include <string_view>

#include "base/word_list.hpp"
#include "concord/lines/lines.hpp"
#include "wordwarp/concordance.hpp"

namespace wordwarp::concord {

struct ExportedTable {
  Columns columns;
  /// Row after row, without the header.
  base::WordList cells;
};

/// Finds the delimiter, the header and the three columns of a concordance.
ExportedTable read_exported_table(const std::string& path, const LinesFileOptions& options,
                                  const Context& context);

}  // namespace wordwarp::concord
