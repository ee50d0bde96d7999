#pragma once

#include <string>
#include <string_view>

namespace wordwarp::triples {

/// The IRI that a relative one stands for, by section 5.2 of RFC 3986.
std::string resolve_iri(std::string_view relative, std::string_view base);
/// A query's IRI in full. With no base, a relative one is a word.
std::string absolute_iri(const std::string& iri, std::string_view base);

}  // namespace wordwarp::triples
