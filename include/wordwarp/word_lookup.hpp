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
    /// Nothing for a word made of its n-grams.
    std::optional<std::size_t> id;
    std::vector<float> vector;
  };

  /// `path` names the vectors in messages.
  WordLookup(Vectors vectors, std::string path)
      : vectors_(std::move(vectors)), path_(std::move(path)) {}

  /// As typed; else in NFC; else by its n-grams, if the model has any; else in another case.
  std::optional<Found> find(const std::string& word);
  /// Both suggest other spellings. The warning also forgets them.
  void throw_if_any_unknown() const;
  void warn_of_unknown(const Context& context);

 private:
  [[nodiscard]] std::string describe_unknown() const;

  Vectors vectors_;
  std::string path_;
  std::shared_ptr<const vectors::CaselessIndex> caseless_;
  std::vector<std::string> unknown_;
};

/// The words, and then so many neighbours of each, laid out for `draw_map`. `path` is as above.
std::vector<MapPoint> map_neighbours(const Vectors& vectors, const std::string& path,
                                     std::span<const std::string> words, std::size_t neighbours,
                                     const Context& context = {});

}  // namespace wordwarp
