#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "wordwarp/charts.hpp"
#include "wordwarp/vectors.hpp"

namespace wordwarp {

namespace vectors {
class CaselessIndex;
}

/// Finds the vectors of words as people type them, and remembers those that have none.
class WordLookup {
 public:
  struct Found {
    std::string word;
    /// The word's id. It is empty if the vector was made from the word's n-grams.
    std::optional<std::size_t> id;
    std::vector<float> vector;
  };

  /// `path` names the vectors in messages.
  WordLookup(Vectors vectors, std::string path)
      : vectors_(std::move(vectors)), path_(std::move(path)) {}

  /// Looks the word up as typed; else in NFC; else by its n-grams, if the model has any; else in
  /// another case. If all fail, it remembers the word as unknown and returns nothing.
  std::optional<Found> find(const std::string& word);
  /// Throws an `InputError` that names the unknown words, if any, and suggests other spellings.
  void throw_if_any_unknown() const;
  /// Says the same as a warning, and then forgets those words.
  void warn_of_unknown(const Context& context);

 private:
  [[nodiscard]] std::string describe_unknown() const;

  Vectors vectors_;
  std::string path_;
  std::shared_ptr<const vectors::CaselessIndex> caseless_;
  std::vector<std::string> unknown_;
};

/// Lays out the words, and then `neighbours` neighbours of each, for `draw_map`. `path` names the
/// vectors in messages.
std::vector<MapPoint> map_neighbours(const Vectors& vectors, const std::string& path,
                                     std::span<const std::string> words, std::size_t neighbours,
                                     const Context& context = {});

}  // namespace wordwarp
