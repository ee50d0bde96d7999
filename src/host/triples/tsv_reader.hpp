#pragma once

#include <string_view>

#include "triples/rdf_reader.hpp"

namespace wordwarp::triples {

/// Whole lines of subject, predicate and object. A cell is a term of N-Triples, an address or a
/// word.
void read_tsv(std::string_view text, const Origin& origin, const TripleSink& sink);

/// Whether text that starts so is more likely that than Turtle.
bool looks_like_tsv(std::string_view head);

}  // namespace wordwarp::triples
