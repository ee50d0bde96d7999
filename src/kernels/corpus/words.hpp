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
  /// Of the documents that were counted alone, the first and the last that have the word.
  std::uint32_t first_document;
  std::uint32_t last_document;
};

/// After the words' tallies come two more, whose counts are of all their tokens and of the hits.
inline constexpr std::uint32_t kTotalTallies = 2;

/// A byte for each place of a slab, and where its marked words are counted.
struct MarkedWords {
  Slab slab;
  std::uint8_t* marks;
  Words words;
  WordTally* tallies;
};

void mark_parts(const MarkedWords& marked, const Stretches& parts, device::Workspace& space);
/// It also counts the hits that are the slab's own.
void mark_windows(const MarkedWords& marked, const Hits& hits, const Span& span,
                  const Stretches& parts, device::Workspace& space);

void count_words(const MarkedWords& marked, device::Workspace& space);

/// A hash set of pairs of a document and a word, zeroed before its first use. It must have twice as
/// many slots as a call has places.
struct SeenPairs {
  std::uint64_t* slots;
  std::uint32_t size;
};

/// The calls for a card's places come in order. Each is for whole documents, the first of which has
/// that number, or with no slots for any part of that one document.
void count_documents(const MarkedWords& marked, std::uint32_t begin, std::uint32_t end,
                     std::uint32_t document, const Stretches& documents, const SeenPairs& seen,
                     device::Workspace& space);

/// Adds the tallies of the text that comes next.
void add_tallies(const WordTally* later, std::uint32_t count, WordTally* sums,
                 device::Workspace& space);

struct WordRows {
  const WordTally* tallies;
  /// Of the whole subcorpus. They are the same tallies unless those are of windows.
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
