#include "corpus/draft_ids.hpp"

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/token_id.hpp"
#include "corpus/word_totals.hpp"

namespace wordwarp::corpus {
namespace {

/// Replaces each id by its final one, and leaves out those that are dropped. Returns whether a
/// dropped id started a sentence and no kept id came after it.
bool renumber(std::span<const std::uint32_t> final_ids, std::vector<std::uint32_t>& ids) {
  std::size_t kept = 0;
  std::uint32_t start = 0;
  for (const std::uint32_t token : ids) {
    const std::uint32_t final_id = final_ids[base::word_of(token)];
    start |= token & base::kSentenceStart;
    ids[kept] = final_id | start;
    // The top bit of kDropped keeps the start pending, with no branch to mispredict.
    kept += final_id != WordTotals::kDropped ? 1 : 0;
    start &= final_id;
  }
  ids.resize(kept);
  return start != 0;
}

}  // namespace

void DraftIds::add(Passage passage, std::span<const std::uint32_t> ids) {
  passage.offset = spool_->size();
  passage.size = ids.size();
  passages_.push_back(passage);
  spool_->append(base::bytes_of(ids));
}

void DraftIds::define(std::span<const std::uint32_t> word_ids) {
  definitions_.push_back({passages_.size(), spool_->size(), word_ids.size()});
  spool_->append(base::bytes_of(word_ids));
}

template <typename Visit>
void DraftIds::translate(std::span<const std::uint32_t> final_ids, const Context& context,
                         const Visit& visit) {
  std::vector<std::uint32_t> own_final_ids;
  std::vector<std::uint32_t> ids;
  std::size_t next = 0;
  for (const Definition& definition : definitions_) {
    own_final_ids.resize(definition.size);
    spool_->read(definition.offset, base::writable_bytes_of(own_final_ids));
    for (std::uint32_t& id : own_final_ids) id = id == WordTotals::kDropped ? id : final_ids[id];
    for (; next < definition.end_passage; ++next) {
      base::throw_if_cancelled(context);
      Passage& passage = passages_[next];
      ids.resize(passage.size);
      spool_->read(passage.offset, base::writable_bytes_of(ids));
      const bool start_is_left = renumber(own_final_ids, ids);
      visit(passage, std::span(ids), start_is_left);
    }
  }
}

void DraftIds::count_kept(std::span<const std::uint32_t> final_ids, const Context& context) {
  translate(final_ids, context,
            [](Passage& passage, std::span<std::uint32_t> ids, bool start_is_left) {
              passage.kept = ids.size();
              passage.ends_sentence = passage.ends_sentence || start_is_left;
            });
}

void DraftIds::move_into(io::Spool& stream, std::span<const std::uint32_t> final_ids,
                         const Context& context) {
  translate(final_ids, context, [&](const Passage& passage, std::span<std::uint32_t> ids, bool) {
    if (passage.starts_sentence && !ids.empty()) ids.front() |= base::kSentenceStart;
    stream.overwrite(passage.first * sizeof(std::uint32_t), base::bytes_of(ids));
    spool_->discard_before(passage.offset);
  });
  spool_.reset();
}

}  // namespace wordwarp::corpus
