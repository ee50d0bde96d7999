#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_list.hpp"

namespace wordwarp::text {

/// A layer's number. `kUsualLayers` come first, and a reader numbers the others as it meets them.
using LayerId = std::uint16_t;
inline constexpr std::array<std::string_view, 4> kUsualLayers{"word", "lemma", "pos", "feats"};
inline constexpr LayerId kWordLayer = 0;
inline constexpr LayerId kLemmaLayer = 1;
inline constexpr LayerId kPosLayer = 2;
inline constexpr LayerId kFeatsLayer = 3;

/// The annotations of a series of words. A label is a layer with a value, and each word's labels
/// start with the one on the word layer.
class Labels {
 public:
  void add(LayerId layer, std::string_view value) {
    layers_.push_back(layer);
    values_.push_back(value);
  }
  void clear() {
    layers_.clear();
    values_.clear();
  }

  [[nodiscard]] std::size_t size() const { return layers_.size(); }
  [[nodiscard]] LayerId layer(std::size_t label) const { return layers_[label]; }
  [[nodiscard]] std::string_view value(std::size_t label) const { return values_[label]; }
  /// Where the labels of the word that starts at `first` end.
  [[nodiscard]] std::size_t end_of_word(std::size_t first) const {
    while (++first < size() && layers_[first] != kWordLayer) {
    }
    return first;
  }
  /// That word's value on a layer, or nothing.
  [[nodiscard]] std::string_view find(std::size_t first, LayerId layer) const {
    for (std::size_t at = first, end = end_of_word(first); at < end; ++at) {
      if (layers_[at] == layer) return values_[at];
    }
    return {};
  }

 private:
  std::vector<LayerId> layers_;
  base::WordList values_;
};

/// What the name of a layer, a region or a field is made of.
constexpr bool is_name_byte(char byte) {
  return static_cast<unsigned char>(byte) >= 0x80 || byte == '_' || byte == '.' || byte == '-' ||
         (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/// The text as a name that a query can hold: any other byte becomes an underscore.
std::string to_name(std::string_view text);

}  // namespace wordwarp::text
