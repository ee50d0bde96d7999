#include "corpus/read_shard.hpp"

#include <algorithm>
#include <optional>

#include "base/packing.hpp"
#include "base/token_id.hpp"
#include "corpus/read_corpus.hpp"
#include "corpus/vocabulary.hpp"
#include "text/reading/shards.hpp"

namespace wordwarp::corpus {
namespace {

using base::Packer;
using base::Stretch;
using base::Unpacker;

/// Packs rank 0's list of the files, and the cuts between shards, for the other ranks. The result
/// is empty if there is a pipe, which only rank 0 can read.
std::string plan_shards(std::span<const std::string> paths, int ranks, const Context& context) {
  if (!io::can_be_read_again(paths)) return {};
  const std::vector<io::FilePart> files = io::list_files(paths, context);
  Packer plan;
  plan.values(text::cut_shards(files, ranks, context));
  for (const io::FilePart& file : files)
    plan.values(file.path).value(file.named_directly).value(file.file_size);
  return plan.take();
}

std::vector<io::FilePart> own_parts(std::string_view bytes, const TextOptions& options,
                                    sync::Communicator& ranks, const Context& context) {
  Unpacker plan(bytes);
  auto cuts = plan.values<std::uint64_t>();
  std::vector<io::FilePart> files;
  while (!plan.is_done())
    files.push_back({std::string(plan.text()), plan.value<bool>(), plan.value<std::uint64_t>()});
  const auto parts = [&] {
    return text::parts_between(files, {cuts[ranks.rank()], cuts[ranks.rank() + 1]});
  };

  Packer unsplittable;
  for (const io::FilePart& part : parts()) {
    if (!part.is_whole() && !text::is_plain_utf8(part, options, context))
      unsplittable.values(part.path);
  }
  for (const std::string& each : ranks.all_gather(unsplittable.take())) {
    for (Unpacker paths(each); !paths.is_done();)
      text::keep_whole(files, std::string(paths.text()), cuts);
  }
  return parts();
}

Vocabulary agree_on_vocabulary(const Vocabulary& own, const CorpusOptions& options,
                               std::span<const std::string> paths, sync::Communicator& ranks) {
  base::WordTable all;
  std::vector<std::uint64_t> counts;
  ranks.gather(Packer().words(own.words).values(own.counts).take(), [&](const std::string& bytes) {
    Unpacker message(bytes);
    const base::WordList words = message.words();
    const auto added = message.values<std::uint64_t>();
    counts.resize(all.size() + words.size());
    for (std::size_t i = 0; i < words.size(); ++i) counts[all.intern(words[i])] += added[i];
  });
  std::string bytes;
  if (ranks.rank() == 0) {
    counts.resize(all.size());
    const Vocabulary chosen = choose_vocabulary(all.words(), counts, options, paths);
    bytes = Packer().words(chosen.words).values(chosen.counts).take();
  }
  bytes = ranks.broadcast(std::move(bytes));
  Unpacker message(bytes);
  return {message.words(), message.values<std::uint64_t>()};
}

/// What one rank has read.
struct Reading {
  std::uint64_t ids;
  std::uint64_t tokens;
  std::uint64_t text_bytes;
  bool ends_sentence;
};

/// Moves ids from the ranks that read them to those that train them. Each rank sends and receives
/// in the stream's order, so the first transfer that is not done can always go on.
class Dealer {
 public:
  Dealer(const CorpusData& read, std::span<const Reading> readings, sync::Communicator& ranks)
      : read_(&read), ranks_(&ranks) {
    bool start_pending = false;
    for (const Reading& reading : readings) {
      if (std::cmp_equal(held_.size(), ranks.rank())) starts_sentence_ = start_pending;
      start_pending = reading.ends_sentence || (start_pending && reading.ids == 0);
      held_.push_back({total_, total_ + reading.ids});
      total_ += reading.ids;
    }
  }

  void deal(CorpusData& dealt) {
    const Stretch wanted = with_margins(ranks_->rank());
    std::uint64_t next = wanted.begin;
    int source = 0;
    ranks_->wait_until([&] {
      for (send_some(); next < wanted.end; send_some()) {
        while (held_[source].end <= next) ++source;
        const auto message = ranks_->try_receive(source, sync::Channel::kShards);
        if (!message) return false;
        dealt.storage->append(message->bytes);
        next += message->bytes.size() / sizeof(std::uint32_t);
      }
      return destination_ == ranks_->size();
    });
    dealt.ids = base::values_in<std::uint32_t>(dealt.storage->seal(dealt.storage->size()));
    dealt.shard = {wanted.begin, share_of(ranks_->rank()), total_};
  }

 private:
  [[nodiscard]] Stretch share_of(int rank) const {
    return Stretch{0, total_}.part(rank, ranks_->size());
  }
  [[nodiscard]] Stretch with_margins(int rank) const {
    const auto [begin, end] = share_of(rank);
    return {begin - std::min<std::uint64_t>(begin, base::kContextReach),
            std::min(total_, end + base::kContextReach)};
  }

  void send_some() {
    constexpr std::uint64_t kIdsAtOnce = std::uint64_t{1} << 18;
    constexpr std::size_t kMostPending = 8;
    const Stretch own = held_[ranks_->rank()];
    while (destination_ < ranks_->size() && ranks_->pending() < kMostPending) {
      const Stretch due = with_margins(destination_).within(own);
      const auto ids = read_->ids.subspan(due.begin - own.begin + sent_,
                                          std::min(kIdsAtOnce, due.size() - sent_));
      if (ids.empty()) {
        ++destination_;
        sent_ = 0;
        continue;
      }
      std::string bytes(base::bytes_of(ids));
      if (starts_sentence_ && ids.data() == read_->ids.data()) {
        const std::uint32_t first = ids[0] | base::kSentenceStart;
        std::memcpy(bytes.data(), &first, sizeof first);
      }
      ranks_->send(destination_, sync::Channel::kShards, std::move(bytes));
      read_->storage->release(base::bytes_of(ids));
      sent_ += ids.size();
    }
  }

  const CorpusData* read_;
  sync::Communicator* ranks_;
  std::vector<Stretch> held_;
  std::uint64_t total_ = 0;
  /// A sentence ended after the last id of the ranks before this one.
  bool starts_sentence_ = false;
  int destination_ = 0;
  std::uint64_t sent_ = 0;
};

}  // namespace

CorpusData read_shard(std::span<const std::string> paths, const CorpusOptions& options,
                      sync::Communicator& ranks, const Context& context) {
  const bool is_first = ranks.rank() == 0;
  const std::string plan =
      ranks.broadcast(is_first ? plan_shards(paths, ranks.size(), context) : "");
  std::vector<io::FilePart> parts;
  if (!plan.empty()) {
    parts = own_parts(plan, options.text, ranks, context);
  } else if (is_first) {
    parts = io::list_files(paths, context);
  }
  Draft draft(parts, options, context);
  const CorpusData read =
      draft.finish(agree_on_vocabulary(draft.count_words(), options, paths, ranks));

  const auto readings = sync::gather_values<Reading>(
      context, {{read.ids.size(), read.tokens_read, read.text_bytes, draft.ends_sentence()}});
  CorpusData dealt{
      .vocabulary = read.vocabulary,
      .storage = std::make_unique<io::Spool>(options.memory_bytes, context.temp_directory),
      .options = options};
  for (const Reading& reading : readings) {
    dealt.tokens_read += reading.tokens;
    dealt.text_bytes += reading.text_bytes;
  }
  Dealer(read, readings, ranks).deal(dealt);
  return dealt;
}

}  // namespace wordwarp::corpus
