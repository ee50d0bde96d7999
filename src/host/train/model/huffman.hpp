#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace wordwarp::training {

/// Huffman's tree over the words, with word2vec.c's and fastText's rule for ties.
class HuffmanTree {
 public:
  /// An inner node, and which of its children leads on. Nodes are numbered from the root, by
  /// falling weight; there is one fewer than there are words.
  struct Turn {
    std::uint32_t node;
    bool to_heavier;
  };

  /// `counts` must fall from first to last.
  explicit HuffmanTree(std::span<const std::uint64_t> counts);

  /// From the root down.
  [[nodiscard]] std::vector<Turn> path_to(std::uint32_t word) const;

 private:
  std::vector<Turn> above_word_;
  std::vector<Turn> above_node_;
};

}  // namespace wordwarp::training
