#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Which layer each column of vertical text is.
namespace wordwarp::text {

struct VerticalColumns {
  /// An empty name is that of a column to leave out. One of them is "word".
  std::vector<std::string> names;
  /// Whether the names rest on a guess that the user should hear of.
  bool is_doubtful = false;
};

/// Finds the columns from the user's list in `named`, else from the file's declaration, else from
/// its first lines.
VerticalColumns find_vertical_columns(std::string_view head, const std::string& named);

/// Whether text with no markup is a tagger's output: a word, a tag and a lemma in each line.
bool is_tagger_output(std::string_view head);

/// Sketch Engine's `go-v` is the lemma `go` and its word class. Any other value is all lemma.
std::string_view lemma_of_lempos(std::string_view value);

}  // namespace wordwarp::text
