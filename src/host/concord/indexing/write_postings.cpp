#include "concord/indexing/write_postings.hpp"

#include <algorithm>
#include <array>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "base/parallel.hpp"
#include "concord/index/postings.hpp"

namespace wordwarp::concord {
namespace {

/// A bit for each token of a segment. The first 64-bit word is shared with the segment before.
class SentenceBits {
 public:
  SentenceBits(const SegmentWriter& out, std::uint64_t tokens)
      : first_word_(out.first_token() / 64),
        shift_(out.first_token() % 64),
        words_(((shift_ + tokens) / 64) + 1) {
    for (std::uint64_t bit = 0; bit < shift_; ++bit)
      words_[0] |= std::uint64_t{out.old()->starts_sentence((64 * first_word_) + bit)} << bit;
  }

  void set(std::span<const std::uint64_t> positions) {
    for (const std::uint64_t at : positions)
      words_[(shift_ + at) / 64] |= std::uint64_t{1} << ((shift_ + at) % 64);
  }

  void write(SegmentWriter& out) const {
    out.write_bytes("sentences", 8 * first_word_, base::bytes_of(words_));
  }

 private:
  std::uint64_t first_word_;
  std::uint64_t shift_;
  std::vector<std::uint64_t> words_;
};

}  // namespace

void write_postings(const io::Spool& forms, Dictionary& dictionary, std::size_t type_count,
                    const SentenceHints& hints, std::uint64_t block_tokens, const Context& context,
                    SegmentWriter& out) {
  struct Task {
    BlockEncoder encoder;
    SentenceFinder finder;
    base::Stretch own;
    base::PageArray<std::uint32_t> ids;
    std::vector<std::uint64_t> sentence_starts;
    std::string_view encoded;
  };
  // Keeping this hint in the type's spare bit saves a second look-up for each token.
  constexpr std::uint32_t kMatters = 1U << 31;
  constexpr std::size_t kBatch = 1024;
  for (std::uint32_t form = 0; form < dictionary.forms.size(); ++form)
    dictionary.type_of_form[form] |= hints.matters(form) ? kMatters : 0;

  const base::Stretch all{0, dictionary.document_starts.back()};
  std::vector<Task> tasks;
  while (tasks.size() < thread_count(context))
    tasks.push_back({BlockEncoder(type_count), {dictionary, hints}});
  std::uint64_t taken = 0;
  std::vector<std::uint64_t> offsets{0};
  std::vector<std::uint64_t> block_starts{0};
  SentenceBits sentences(out, all.end);
  sentences.set(dictionary.document_starts);
  io::ContainerWriter& section = out.continue_section("postings.text");

  const auto take = [&](unsigned i) {
    tasks[i].own = base::Stretch{taken, taken + block_tokens}.within(all);
    taken += block_tokens;
    return tasks[i].own.size() > 0;
  };
  const auto encode = [&](unsigned i) {
    Task& task = tasks[i];
    const base::Stretch seen{task.own.begin - std::min<std::uint64_t>(task.own.begin, 1),
                             std::min(all.end, task.own.end + SentenceFinder::kLookAhead)};
    task.ids.resize(std::min(all.end, block_tokens) + SentenceFinder::kLookAhead + 1);
    const std::size_t before = task.own.begin - seen.begin;
    const std::span<std::uint32_t> ids = task.ids.span().subspan(1 - before, seen.size());
    forms.read(seen.begin * sizeof(std::uint32_t), base::writable_bytes_of(ids));
    task.sentence_starts.clear();
    // Forms become types in place, but one place earlier, since the finder looks one back.
    const std::span<std::uint32_t> types = task.ids.span().first(task.own.size());
    std::array<std::uint32_t, kBatch> batch;
    std::array<std::uint32_t, kBatch> places;
    for (std::size_t begin = 0; begin < types.size(); begin += kBatch) {
      const std::size_t size = std::min(kBatch, types.size() - begin);
      std::size_t count = 0;
      for (std::uint32_t entry = 0; entry < size; ++entry)
        batch[entry] = dictionary.type_of_form[ids[before + begin + entry]];
      for (std::uint32_t entry = 0; entry < size; ++entry) {
        places[count] = entry;
        count += batch[entry] / kMatters;
      }
      for (const std::uint32_t entry : std::span(places).first(count))
        task.finder.look_at(ids, before + begin + entry, seen.begin, task.sentence_starts);
      for (std::uint32_t entry = 0; entry < size; ++entry)
        types[begin + entry] = batch[entry] % kMatters;
    }
    task.encoded = task.encoder.encode(types);
  };
  const auto write = [&](unsigned i) {
    section.append(tasks[i].encoded);
    block_starts.push_back(tasks[i].own.end);
    offsets.push_back(offsets.back() + tasks[i].encoded.size());
    sentences.set(tasks[i].sentence_starts);
    base::report_progress(context, {"indexing", "words", tasks[i].own.end, all.end});
  };
  base::run_pipeline(thread_count(context), {take, encode, write});
  section.end_section();
  out.write_offsets("postings.starts", offsets, out.old_bytes("postings.text"));
  out.write_offsets("blocks", block_starts, out.first_token());
  sentences.write(out);
  out.schema.block_tokens = std::max(out.schema.block_tokens, block_tokens);
}

}  // namespace wordwarp::concord
