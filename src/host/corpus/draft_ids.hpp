#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "io/spool.hpp"
#include "text/reading/sharded_reader.hpp"

namespace wordwarp::corpus {

/// One thread's share of the id stream, as passages from all over the text. The vocabulary is not
/// known until all text is counted, so a token is stored as the thread's own number for its
/// spelling. `define` maps those numbers to the ids of `WordTotals`, and `final_ids` maps those to
/// the vocabulary's.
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
    /// How many of its tokens are in the vocabulary, and where the first of those goes in the whole
    /// stream.
    std::size_t kept = 0;
    std::uint64_t first = 0;
  };

  DraftIds(std::uint64_t memory_bytes, const std::string& temp_directory)
      : spool_(std::make_unique<io::Spool>(memory_bytes, temp_directory)) {}

  void add(Passage passage, std::span<const std::uint32_t> ids);
  /// Records which word each spelling's number has stood for since the last call. The numbers may
  /// then be used anew.
  void define(std::span<const std::uint32_t> word_ids);

  /// Sets each passage's `kept`. If the token that starts a sentence is dropped, the next one that
  /// is kept starts it.
  void count_kept(std::span<const std::uint32_t> final_ids, const Context& context);
  [[nodiscard]] std::span<Passage> passages() { return passages_; }
  /// Writes each passage's final ids into `stream` at its `first`, which must be set, and frees the
  /// draft's storage.
  void move_into(io::Spool& stream, std::span<const std::uint32_t> final_ids,
                 const Context& context);

 private:
  /// What `define` stored, for the passages up to `end_passage`.
  struct Definition {
    std::size_t end_passage;
    std::uint64_t offset;
    std::size_t size;
  };

  /// Calls `visit(passage, its final ids, whether a sentence's start is left over)` for each
  /// passage in turn.
  template <typename Visit>
  void translate(std::span<const std::uint32_t> final_ids, const Context& context,
                 const Visit& visit);

  std::unique_ptr<io::Spool> spool_;
  std::vector<Passage> passages_;
  std::vector<Definition> definitions_;
};

}  // namespace wordwarp::corpus
