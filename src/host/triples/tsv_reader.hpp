#pragma once

#include <string_view>

#include "text/reading/reading_log.hpp"
#include "triples/rdf_reader.hpp"

namespace wordwarp::triples {

/// Whole lines of subject, predicate and object. A cell is a term of N-Triples, an address or a
/// word.
void read_tsv(std::string_view text, const Origin& origin, const TripleSink& sink);

/// The same from a table that a spreadsheet, R or pandas wrote, whose quotes are its own.
void read_table(io::ByteStream text, const Origin& origin, text::ReadingLog& log,
                const TripleSink& sink);
/// Whether a TSV that starts so is such a table, with a column of row numbers.
bool numbers_its_rows(std::string_view head);

/// How many lines of title stand above the header; 0 if no header follows them.
std::uint64_t lines_of_title(std::string_view text);

/// Whether text that starts with `head` is more likely TSV than Turtle.
bool looks_like_tsv(std::string_view head);

}  // namespace wordwarp::triples
