#pragma once

#include <string>
#include <string_view>

namespace wordwarp::triples {

/// The IRI that a relative one stands for, by section 5.2 of RFC 3986.
std::string resolve_iri(std::string_view relative, std::string_view base);

}  // namespace wordwarp::triples
