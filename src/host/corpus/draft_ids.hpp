#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "io/spool.hpp"
#include "text/reading/sharded_reader.hpp"

namespace wordwarp::corpus {

/// One thread's part of the id stream, as passages from all over the text. Their ids are the
/// thread's own numbers for spellings, since the vocabulary is not known until all text is counted.
class DraftIds {
 public:
  struct Passage {
    text::ChunkPlace place;
    /// Whether a sentence starts before its first id, and whether one starts after its last.
    bool starts_sentence = false;
    bool ends_sentence = false;
    /// Where its ids lie in the spool, and how many they are.
    std::uint64_t offset = 0;
    std::size_t size = 0;
    /// How many have a rank, and where the first of those goes in the whole stream.
    std::size_t kept = 0;
    std::uint64_t first = 0;
  };

  DraftIds(std::uint64_t memory_bytes, const std::string& temp_directory)
      : spool_(std::make_unique<io::Spool>(memory_bytes, temp_directory)) {}

  void add(Passage passage, std::span<const std::uint32_t> ids);
  /// Says which word each number has stood for since the last call. They may then be used anew.
  void define(std::span<const std::uint32_t> word_ids);

  /// Sets each passage's `kept`. A start of a sentence whose tokens are all dropped passes on.
  void count_kept(std::span<const std::uint32_t> ranks, const Context& context);
  [[nodiscard]] std::span<Passage> passages() { return passages_; }
  /// Once each passage has its `first`: puts the ranks there, and gives back its own storage.
  void move_into(io::Spool& stream, std::span<const std::uint32_t> ranks, const Context& context);

 private:
  /// What `define` stored, for the passages up to `end_passage`.
  struct Definition {
    std::size_t end_passage;
    std::uint64_t offset;
    std::size_t size;
  };

  /// Calls `visit(passage, its ranks, whether a start is left over)` for each in turn.
  template <typename Visit>
  void translate(std::span<const std::uint32_t> ranks, const Context& context, const Visit& visit);

  std::unique_ptr<io::Spool> spool_;
  std::vector<Passage> passages_;
  std::vector<Definition> definitions_;
};

}  // namespace wordwarp::corpus
