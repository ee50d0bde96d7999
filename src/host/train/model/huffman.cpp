#include "train/model/huffman.hpp"

#include <algorithm>

namespace wordwarp::training {

/// Words come sorted, and nodes are made in order of weight, so two queues do for a heap.
HuffmanTree::HuffmanTree(std::span<const std::uint64_t> counts)
    : above_word_(counts.size()), above_node_(counts.size() - 1) {
  std::vector<std::uint64_t> weights(above_node_.size());
  std::size_t loose_words = counts.size();
  std::size_t loose_nodes_end = weights.size();
  for (auto node = static_cast<std::uint32_t>(weights.size()); node-- > 0;) {
    for (const bool heavier : {false, true}) {
      const bool has_node = loose_nodes_end > node + 1;
      if (loose_words > 0 &&
          (!has_node || counts[loose_words - 1] < weights[loose_nodes_end - 1])) {
        weights[node] += counts[--loose_words];
        above_word_[loose_words] = {node, heavier};
      } else {
        weights[node] += weights[--loose_nodes_end];
        above_node_[loose_nodes_end] = {node, heavier};
      }
    }
  }
}

std::vector<HuffmanTree::Turn> HuffmanTree::path_to(std::uint32_t word) const {
  if (above_node_.empty()) return {};
  std::vector<Turn> path{above_word_[word]};
  while (path.back().node != 0) path.push_back(above_node_[path.back().node]);
  std::ranges::reverse(path);
  return path;
}

}  // namespace wordwarp::training
