#pragma once

#include <string>
#include <string_view>

/// A term is kept as N-Triples spells it, in one way for each term.
namespace wordwarp::triples {

/// Where plain words live. In a query it is the prefix `:`.
inline constexpr std::string_view kWordNamespace = "urn:wordwarp:";
inline constexpr std::string_view kXsd = "http://www.w3.org/2001/XMLSchema#";
inline constexpr std::string_view kRdfType = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>";

void append_iri(std::string_view iri, std::string& out);
/// At most one of `language` and `datatype` may be given. `datatype` is an IRI without brackets.
void append_literal(std::string_view text, std::string_view language, std::string_view datatype,
                    std::string& out);
/// The IRI of a word, which may hold any bytes. What an IRI cannot hold is percent-encoded.
std::string word_term(std::string_view word);
/// For what a user typed with no brackets: an address such as http://a/b, or else a word.
std::string bare_term(std::string_view typed);
bool has_scheme(std::string_view iri);

enum class TermKind : char { kIri = '<', kBlank = '_', kLiteral = '"' };

struct TermParts {
  TermKind kind;
  /// Without brackets, quotes or escapes.
  std::string value;
  std::string_view language;
  std::string_view datatype;
};

/// The term may be any bytes, as in a damaged store.
TermParts split_term(std::string_view term);
std::string percent_decoded(std::string_view text);

}  // namespace wordwarp::triples
