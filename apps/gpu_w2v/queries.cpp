#include "gpu_w2v/queries.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>

#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::cli {
namespace {

/// Takes the first line out of `text`. A CRLF leaves an empty line, which the caller skips.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

}  // namespace

void Queries::declare(Options& flags, const std::string& words_help) {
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
  const std::string text = read_text_file(file, context);
  if (!by_line) return answer(split_at_spaces(text));
  for (std::string_view rest = text; !rest.empty();) {
    const std::vector<std::string> line = split_at_spaces(take_line(rest));
    // Headings and comments are skipped, so that a test file of analogies can be used as it is.
    if (!line.empty() && !line[0].starts_with(':') && !line[0].starts_with('#')) answer(line);
  }
}

/// Each line is answered before the next is read, since a person or a program may be waiting.
void Queries::converse(WordLookup& lookup,
                       const std::function<void(std::span<const std::string>)>& answer,
                       const Context& context) {
  const bool is_person = isatty(STDIN_FILENO) != 0;
  const auto prompt = [&] {
    if (is_person) static_cast<void>(std::fputs("> ", stderr));
  };
  const auto take = [&](std::string_view line) {
    const std::vector<std::string> typed = split_at_spaces(line);
    if (typed == std::vector<std::string>{"EXIT"}) return false;
    try {
      if (!typed.empty()) answer(typed);
    } catch (const UsageError& error) {
      if (!is_person) throw;
      tell(context, Severity::kWarning, error.what());
    }
    if (output_ && output_path_ == "-") output_->sync();
    if (is_person) lookup.warn_of_unknown(context);
    prompt();
    return true;
  };
  prompt();
  read_typed_lines(take, context);
}

void Queries::write(std::string_view cells, std::string_view heading, const Vectors& vectors,
                    std::span<const Neighbour> found) {
  fmt::memory_buffer lines;
  if (!as_table_) fmt::format_to(fmt::appender(lines), "{}\n", heading);
  for (const Neighbour& neighbour : found) {
    const std::string word = printable(vectors.word(neighbour.id));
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
