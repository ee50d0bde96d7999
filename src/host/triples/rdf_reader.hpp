#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "io/byte_stream.hpp"

/// N-Triples and Turtle, by serd. An error is an `InputError` that names its line.
namespace wordwarp::triples {

using TripleSink = std::function<void(std::string_view, std::string_view, std::string_view)>;

struct Origin {
  std::string name;
  /// Goes before the labels of its blank nodes.
  std::string blank_prefix;
  std::uint64_t first_line = 1;
};

[[noreturn]] void throw_at(const Origin& origin, std::uint64_t line, std::string_view cause);

/// The text must consist of whole lines.
void read_ntriples(std::string_view text, const Origin& origin, const TripleSink& sink);
void read_turtle(io::ByteStream& stream, const Origin& origin, const TripleSink& sink);

/// Reads one term in any spelling that N-Triples allows, and returns it in the store's spelling.
std::string read_term(std::string_view text, const Origin& origin);

}  // namespace wordwarp::triples
