#pragma once

#include "base/matrix.hpp"
#include "base/word_table.hpp"

namespace wordwarp::vectors {

/// A word's id is the number of its row.
struct Table {
  base::WordTable words;
  base::Matrix rows;
};

}  // namespace wordwarp::vectors
