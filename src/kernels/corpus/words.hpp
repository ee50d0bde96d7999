#pragma once

#include <cstdint>

#include "device/workspace.hpp"
#include "kernels/choose.hpp"
#include "kernels/corpus/slab.hpp"
#include "stats/portable/word_order.hpp"

/// Counts the words at the marked places of slabs. Every pointer is to device memory.
namespace wordwarp::kernels {

/// Documents count from 1 here, so that zeroed memory is an empty tally.
struct WordTally {
  std::uint64_t count;
  std::uint32_t documents;
  /// The first and the last document that have the word, among those counted without `SeenPairs`.
  /// They let `add_tallies` count a document once even if two cards each had a part of it.
  std::uint32_t first_document;
  std::uint32_t last_document;
};

/// Two more tallies follow those of the words. One counts all marked tokens, and the other the
/// hits.
inline constexpr std::uint32_t kTotalTallies = 2;

/// A slab, a byte for each place that says whether it is marked, and the tallies to count into.
struct MarkedWords {
  Slab slab;
  std::uint8_t* marks;
  Words words;
  WordTally* tallies;
};

void mark_parts(const MarkedWords& marked, const Stretches& parts, device::Workspace& space);
/// Marks the places within `span` of a hit, and counts the hits that start in the slab's own
/// places.
void mark_windows(const MarkedWords& marked, const Hits& hits, const Span& span,
                  const Stretches& parts, device::Workspace& space);

void count_words(const MarkedWords& marked, device::Workspace& space);

/// A hash set of pairs of a document and a word, zeroed before its first use. It must have twice as
/// many slots as a call has places.
struct SeenPairs {
  std::uint64_t* slots;
  std::uint32_t size;
};

/// Counts the documents that have each word, from place `begin` up to `end`. A card's calls must
/// follow the order of the text. The places are whole documents, starting with number `document`;
/// or, if `seen.slots` is null, any part of that one document.
void count_documents(const MarkedWords& marked, std::uint32_t begin, std::uint32_t end,
                     std::uint32_t document, const Stretches& documents, const SeenPairs& seen,
                     device::Workspace& space);

/// Adds to `sums` the tallies of the text that directly follows theirs.
void add_tallies(const WordTally* later, std::uint32_t count, WordTally* sums,
                 device::Workspace& space);

struct WordRows {
  const WordTally* tallies;
  /// The tallies of the whole subcorpus. They differ from `tallies` only if those count windows.
  const WordTally* totals;
  std::uint32_t count;
  /// A bit for each word that is left out, or null.
  const std::uint32_t* unlisted;
  std::uint64_t min_count;
  std::uint64_t min_documents;
  stats::WordOrder order;
  bool counts_hits;
};

Choice choose_words(const WordRows& rows, std::uint64_t limit, device::Workspace& space);

/// A record is a word, its count, its documents and its count in the totals.
inline constexpr std::uint32_t kWordRecordWords = 4;

void write_words(const WordRows& rows, const Choice& choice, const RecordBatch& batch,
                 device::Workspace& space);

}  // namespace wordwarp::kernels
