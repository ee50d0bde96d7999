#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/stretch.hpp"
#include "io/container.hpp"

/// The stored form of a triple store; docs/formats.md describes it.
namespace wordwarp::triples {

enum Section : std::uint8_t {
  kTermOffsets,
  kTermText,
  kPredicates,
  kStarts,
  kBySubject,
  kByObject,
  kFilesLoaded,
  kSections,
};
inline constexpr std::array<std::string_view, kSections> kSectionNames{
    "terms.starts", "terms.text", "predicates", "predicates.starts",
    "by_subject",   "by_object",  "files"};
inline constexpr io::FileKind kStoreKind{
    3, 2, "a triple store", "name one that `gpu_triples load` made, or a new file", kSectionNames};

/// A term's place in byte order.
using TermId = std::uint32_t;
inline constexpr TermId kNoTerm = UINT32_MAX;

/// A pair of ids is one integer, in as few bytes as the number of terms allows.
struct PairCode {
  /// This many bytes follow the last pair, so that any pair can be read with one 64-bit load.
  static constexpr std::size_t kPadding = 8;

  explicit PairCode(std::uint64_t terms)
      : id_bits(static_cast<unsigned>(std::bit_width(terms | 1))), bytes((id_bits + 3) / 4) {}

  [[nodiscard]] std::uint64_t pack(std::uint64_t first, std::uint64_t second) const {
    return (first << id_bits) | second;
  }

  unsigned id_bits;
  std::size_t bytes;
};

/// One predicate's pairs, sorted.
class Pairs {
 public:
  Pairs(const char* bytes, std::uint64_t size, PairCode code)
      : bytes_(bytes), size_(size), code_(code) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] TermId first(std::uint64_t i) const {
    return static_cast<TermId>(packed(i) >> code_.id_bits);
  }
  [[nodiscard]] TermId second(std::uint64_t i) const {
    return static_cast<TermId>(packed(i) & ((std::uint64_t{1} << code_.id_bits) - 1));
  }
  /// Finds the pairs with that first id, and with that second unless it is `kNoTerm`. The place
  /// `near` is tried first, so that looking up rising ids is as fast as a merge.
  [[nodiscard]] base::Stretch find(TermId first, TermId second, std::uint64_t near = 0) const;

 private:
  [[nodiscard]] std::uint64_t packed(std::uint64_t i) const {
    std::uint64_t value = 0;
    std::memcpy(&value, bytes_ + (i * code_.bytes), sizeof value);
    return value & (UINT64_MAX >> (64 - (2 * code_.id_bits)));
  }
  [[nodiscard]] std::uint64_t bisect(std::uint64_t value, base::Stretch range) const;
  [[nodiscard]] std::uint64_t gallop(std::uint64_t value, std::uint64_t from) const;

  const char* bytes_;
  std::uint64_t size_;
  PairCode code_;
};

/// A mapped store. Whatever it holds is checked as it is used.
class StoreFile {
 public:
  explicit StoreFile(const std::string& path);

  [[nodiscard]] const io::Container& container() const { return container_; }
  [[nodiscard]] std::uint64_t triples() const { return starts_.back(); }
  /// How many files have been loaded. A file's number keeps its blank nodes apart from the others'.
  [[nodiscard]] std::uint64_t files_loaded() const { return files_loaded_; }

  [[nodiscard]] TermId terms() const { return static_cast<TermId>(offsets_.size() - 1); }
  [[nodiscard]] std::string_view term(TermId id) const;
  [[nodiscard]] std::optional<TermId> find(std::string_view wanted) const;

  /// The predicates' ids, rising. A predicate's number is its place here.
  [[nodiscard]] std::span<const TermId> predicates() const { return predicates_; }
  [[nodiscard]] std::optional<std::size_t> number_of(TermId predicate) const;
  /// `order` is `kBySubject` or `kByObject`.
  [[nodiscard]] Pairs pairs(std::size_t number, Section order) const;

 private:
  io::Container container_;
  std::span<const std::uint64_t> offsets_;
  std::string_view text_;
  std::span<const TermId> predicates_;
  std::span<const std::uint64_t> starts_;
  std::uint64_t files_loaded_ = 0;
};

/// The rank that sorts and reads a predicate's pairs.
int owner_of(std::string_view predicate, const Context& context);
bool is_own(std::string_view predicate, const Context& context);

}  // namespace wordwarp::triples
