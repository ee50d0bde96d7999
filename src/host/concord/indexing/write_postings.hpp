#pragma once

#include <cstdint>

#include "concord/indexing/segment_writer.hpp"
#include "concord/indexing/sentences.hpp"
#include "io/spool.hpp"

namespace wordwarp::concord {

/// Writes a segment's postings, and its sentences, which the same pass finds. `forms` has the
/// segment's own number of each token's form, and `type_count` is that of the whole index.
void write_postings(const io::Spool& forms, Dictionary& dictionary, std::size_t type_count,
                    const SentenceHints& hints, std::uint64_t block_tokens, const Context& context,
                    SegmentWriter& out);

}  // namespace wordwarp::concord
