#include "triples/store_file.hpp"

#include <xxhash.h>

#include <ranges>

#include "base/bytes.hpp"
#include "base/word_table.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::triples {

std::uint64_t Pairs::bisect(std::uint64_t value, base::Stretch range) const {
  std::uint64_t at = range.begin;
  std::uint64_t left = range.size();
  for (; left > 1; left -= left / 2) at += packed(at + (left / 2) - 1) < value ? left / 2 : 0;
  return at + (left == 1 && packed(at) < value ? 1 : 0);
}

std::uint64_t Pairs::gallop(std::uint64_t value, std::uint64_t from) const {
  std::uint64_t step = 1;
  for (; from + step <= size_ && packed(from + step - 1) < value; step *= 2) from += step;
  return bisect(value, {from, std::min(size_, from + step - 1)});
}

base::Stretch Pairs::find(TermId first, TermId second, std::uint64_t near) const {
  constexpr std::uint64_t kNearby = 64;
  const std::uint64_t least = code_.pack(first, second == kNoTerm ? 0 : second);
  const std::uint64_t past =
      second == kNoTerm ? code_.pack(first + std::uint64_t{1}, 0) : least + 1;
  const bool is_near = near > 0 && near + kNearby < size_ && packed(near - 1) < least &&
                       packed(near + kNearby) >= least;
  const std::uint64_t begin = is_near ? gallop(least, near) : bisect(least, {0, size_});
  return {begin, gallop(past, begin)};
}

StoreFile::StoreFile(const std::string& path)
    : container_(path, kStoreKind),
      offsets_(base::values_in<std::uint64_t>(container_.section(kTermOffsets))),
      text_(container_.section(kTermText)),
      predicates_(base::values_in<TermId>(container_.section(kPredicates))),
      starts_(base::values_in<std::uint64_t>(container_.section(kStarts))) {
  const auto counter = base::values_in<std::uint64_t>(container_.section(kFilesLoaded));
  if (offsets_.empty() || offsets_.size() - 1 > base::WordTable::kMaxWords ||
      starts_.size() != predicates_.size() + 1 || counter.size() != 1)
    container_.throw_damaged("its tables");
  files_loaded_ = counter[0];
  for (const Section order : {kBySubject, kByObject}) {
    const std::uint64_t bytes = container_.section(order).size();
    if (triples() > bytes || bytes != (triples() * PairCode(terms()).bytes) + PairCode::kPadding)
      container_.throw_damaged("its pairs");
  }
}

std::string_view StoreFile::term(TermId id) const {
  if (id >= terms() || offsets_[id] >= offsets_[id + 1] || offsets_[id + 1] > text_.size())
    container_.throw_damaged("its terms");
  return text_.substr(offsets_[id], offsets_[id + 1] - offsets_[id]);
}

std::optional<TermId> StoreFile::find(std::string_view wanted) const {
  const auto ids = std::views::iota(TermId{0}, terms());
  const auto found = std::ranges::lower_bound(ids, wanted, {}, [&](TermId id) { return term(id); });
  return found != ids.end() && term(*found) == wanted ? std::optional(*found) : std::nullopt;
}

std::optional<std::size_t> StoreFile::number_of(TermId predicate) const {
  const auto found = std::ranges::lower_bound(predicates_, predicate);
  if (found == predicates_.end() || *found != predicate) return std::nullopt;
  return found - predicates_.begin();
}

Pairs StoreFile::pairs(std::size_t number, Section order) const {
  const std::uint64_t begin = starts_[number];
  const std::uint64_t end = starts_[number + 1];
  if (begin > end || end > triples()) container_.throw_damaged("its predicates");
  const PairCode code(terms());
  return {container_.section(order).data() + (begin * code.bytes), end - begin, code};
}

int owner_of(std::string_view predicate, const Context& context) {
  const sync::Communicator* ranks = sync::ranks_of(context);
  if (ranks == nullptr) return 0;
  return static_cast<int>(XXH3_64bits(predicate.data(), predicate.size()) % ranks->size());
}

bool is_own(std::string_view predicate, const Context& context) {
  return context.ranks == nullptr || owner_of(predicate, context) == context.ranks->rank();
}

}  // namespace wordwarp::triples
