#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gpu_w2v/vector_files.hpp"
#include "wordwarp/word_lookup.hpp"

namespace wordwarp::cli {

/// What `similar` and `analogy` share: their vectors, where their words come from, and their
/// answers.
class Queries {
 public:
  std::vector<std::string> words;
  std::string file;
  VectorSource source;
  std::size_t count = 10;

  void declare(Options& flags, const std::string& words_help);
  /// Checks the flags, opens the output and loads the vectors.
  Vectors start(std::string_view table_header, const Context& context);

  /// Calls `answer` with the arguments, else with the words of each line of the file, else with
  /// those of each line that is typed or piped. With `by_line` false, a file is one call.
  void for_each(bool by_line, WordLookup& lookup,
                const std::function<void(std::span<const std::string>)>& answer,
                const Context& context);
  /// `cells` start each row of a table; `heading` stands above a list for people.
  void write(std::string_view cells, std::string_view heading, const Vectors& vectors,
             std::span<const Neighbour> found);
  /// Commits, and then throws if a word was unknown.
  void finish(const WordLookup& lookup);

 private:
  void converse(WordLookup& lookup, const std::function<void(std::span<const std::string>)>& answer,
                const Context& context);

  bool as_table_ = false;
  std::string output_path_ = "-";
  std::optional<OutputFile> output_;
};

}  // namespace wordwarp::cli
