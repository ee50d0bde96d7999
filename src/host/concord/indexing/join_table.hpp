#pragma once

#include "concord/index/index_data.hpp"
#include "concord/indexing/form_reader.hpp"
#include "text/tables/metadata_table.hpp"

namespace wordwarp::concord {

/// Gives the new documents the table's values, in place of their own, and tells of the rows and
/// documents that found no partner. `old` is the index that they will join, or null.
/// Rows that fit no document are told of only if the segment `is_last`.
void join_table(const text::MetadataTable& table, Dictionary& dictionary, const IndexData* old,
                bool is_last, const Context& context);

}  // namespace wordwarp::concord
