#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/word_table.hpp"
#include "io/spool.hpp"
#include "triples/store_file.hpp"
#include "wordwarp/triples.hpp"

namespace wordwarp::triples {

struct Triple {
  TermId subject;
  TermId predicate;
  TermId object;

  auto operator<=>(const Triple&) const = default;
};

/// Some triples with terms numbered among themselves, so that threads share nothing.
struct TripleBatch {
  base::WordTable terms;
  std::vector<Triple> triples;

  void add(std::string_view subject, std::string_view predicate, std::string_view object) {
    triples.push_back({terms.intern(subject), terms.intern(predicate), terms.intern(object)});
  }
  /// Whether it is time to hand it to the draft.
  [[nodiscard]] bool is_full() const { return triples.size() >= 16'384; }
};

/// The triples that this process has read, in no order and with their duplicates.
struct Draft {
  Draft(const StoreOptions& options, const Context& context)
      : triples(options.memory_bytes / 8, context.temp_directory) {}

  /// Adds the batch's triples, and leaves the batch empty.
  void take(TripleBatch& batch);
  [[nodiscard]] std::uint64_t size() const { return triples.size() / sizeof(Triple); }

  base::WordTable terms;
  io::Spool triples;
  /// How many files have been read, as in `StoreFile::files_loaded`.
  std::uint64_t files = 0;
};

}  // namespace wordwarp::triples
