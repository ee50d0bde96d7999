#include "gpu_w2v/queries.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>

#include "base/context.hpp"
#include "io/byte_stream.hpp"
#include "text/encoding/decode.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words(1);
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    const int code = text::next_checked(text, at);
    if (code < 0 || !text::is_separator(static_cast<char32_t>(code))) {
      words.back() += text.substr(start, at - start);
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

/// Takes the first line out of `text`. A CRLF leaves an empty one, which asks nothing.
std::string_view take_line(std::string_view& text) {
  const std::string_view line{text.begin(), std::ranges::find_if(text, text::is_line_end)};
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

}  // namespace

void Queries::declare(Flags& flags, const std::string& words_help) {
  flags.texts("words", "WORD", words, words_help + "; with none, they are asked for");
  source.declare(flags);
  flags.section("Query");
  flags.text("--file", "FILE", file, "Take the words from this file");
  flags.integer("-n,--top", count, 1, std::numeric_limits<std::uint32_t>::max(),
                "Answers to each query");
  flags.choice("--format", as_table_, {{"text", false}, {"tsv", true}}, "For people or programs");
  flags.text("-o,--output", "FILE", output_path_, "[standard output]");
}

Vectors Queries::start(std::string_view table_header, const Context& context) {
  if (!words.empty() && !file.empty()) throw UsageError("give words or --file, and not both");
  std::vector inputs{source.path, file};
  std::erase(inputs, "");
  output_.emplace(output_path_, inputs);
  Vectors vectors = source.load(context);
  if (as_table_) output_->write(table_header);
  return vectors;
}

void Queries::for_each(bool by_line, WordLookup& lookup,
                       const std::function<void(std::span<const std::string>)>& answer,
                       const Context& context) {
  if (!words.empty()) return answer(words);
  if (file.empty()) return converse(lookup, answer, context);
  const std::string text = text::read_text_file(file, context);
  if (!by_line) return answer(words_in(text));
  for (std::string_view rest = text; !rest.empty();) {
    const std::vector<std::string> line = words_in(take_line(rest));
    // So a file of analogies can be asked as it is.
    if (!line.empty() && !line[0].starts_with(':') && !line[0].starts_with('#')) answer(line);
  }
}

/// Each line is answered before the next is read, for a person or for a program that waits.
void Queries::converse(WordLookup& lookup,
                       const std::function<void(std::span<const std::string>)>& answer,
                       const Context& context) {
  const bool is_person = isatty(STDIN_FILENO) != 0;
  io::ByteStream input = io::open_file("-", context);
  std::string line;
  while (true) {
    if (is_person) static_cast<void>(std::fputs("> ", stderr));
    char byte = 0;
    for (line.clear();
         !input.peek(1).empty() && input.read({&byte, 1}) == 1 && !text::is_line_end(byte);)
      line += byte;
    const std::vector<std::string> typed = words_in(line);
    if (typed == std::vector<std::string>{"EXIT"}) return;
    try {
      if (!typed.empty()) answer(typed);
    } catch (const UsageError& error) {
      if (!is_person) throw;
      base::tell(context, Severity::kWarning, error.what());
    }
    if (output_ && output_path_ == "-") output_->sync();
    if (is_person) lookup.warn_of_unknown(context);
    if (!text::is_line_end(byte)) return;
  }
}

void Queries::write(std::string_view cells, std::string_view heading, const Vectors& vectors,
                    std::span<const Neighbour> found) {
  fmt::memory_buffer lines;
  if (!as_table_) fmt::format_to(fmt::appender(lines), "{}\n", heading);
  for (const Neighbour& neighbour : found) {
    const std::string word = text::printable(vectors.word(neighbour.id));
    if (as_table_) {
      fmt::format_to(fmt::appender(lines), "{}\t{}\t{:.6f}\n", cells, word, neighbour.cosine);
    } else {
      fmt::format_to(fmt::appender(lines), "  {:<24} {:6.3f}\n", word, neighbour.cosine);
    }
  }
  if (output_) output_->write({lines.data(), lines.size()});
}

void Queries::finish(const WordLookup& lookup) {
  if (output_) output_->commit();
  lookup.throw_if_any_unknown();
}

}  // namespace wordwarp::cli
