#include "concord/resident/card.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/context.hpp"
#include "base/digest.hpp"
#include "sort/cuda_sort.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::concord {
namespace {

constexpr std::uint64_t kMebibyte = std::uint64_t{1} << 20;

/// Enough memory to keep the share, and to count its n-grams of up to 128 bits in one round.
std::uint64_t bytes_wanted(const IndexData& index, base::Stretch share) {
  return (72 * share.size()) + (std::uint64_t{128} * index.forms()) + (32 * index.documents()) +
         kMebibyte;
}

}  // namespace

Card::Card(const IndexData& index, const Gpu& gpu, base::Stretch share, std::uint64_t memory_cap)
    : index_(&index), share_(share), columns_{forms_column()} {
  device::use_device(gpu.id);
  const std::uint64_t budget = sort::device_budget(memory_cap);
  slot_bytes_ = std::min(budget / 16, 128 * kMebibyte);
  space_ =
      sort::make_workspace(gpu, std::min(budget - (2 * slot_bytes_), bytes_wanted(index, share)));
}

TokenColumn Card::forms_column() const {
  return {"tokens", base::bytes_of(index_->unchecked_forms()), 32};
}

bool Card::keeps_forms() const { return space_->keeps(forms_column().name); }

const void* Card::keep(const std::string& name, std::uint64_t bytes,
                       const std::function<void(void*)>& fill) {
  return space_->keep(name, bytes, [&](void* to) {
    const Stopwatch watch;
    fill(to);
    upload_seconds_ += watch.seconds();
  });
}

const void* Card::keep_by_contents(std::string_view bytes) {
  constexpr std::size_t kMostBytesSent = 256;
  if (bytes.size() <= kMostBytesSent) return space_->send<char>(bytes);
  return keep(base::digest_of(bytes), bytes.size(),
              [&](void* to) { space_->send_bytes(to, bytes.data(), bytes.size()); });
}

kernels::Stretches Card::documents() {
  if (index_->documents() >= UINT32_MAX) space_->throw_no_room();
  const auto edges = [&] {
    // These calls also check the documents' order, on which the kernels rely.
    std::vector<std::uint64_t> all{index_->document_at(0).begin};
    for (std::uint64_t number = 0; number < index_->documents(); ++number)
      all.push_back(index_->document(number).end);
    static_cast<void>(index_->document_at(index_->tokens() - 1));
    return all;
  };
  return {table<std::uint64_t>("documents", index_->documents() + 1, edges), 1,
          static_cast<std::uint32_t>(index_->documents())};
}

kernels::Stretches Card::parts(const Subcorpus* subcorpus) {
  if (subcorpus == nullptr || subcorpus->is_whole()) return documents();
  static_assert(sizeof(Document) == 3 * sizeof(std::uint64_t));
  const std::span<const Document> all = subcorpus->parts();
  return {reinterpret_cast<const std::uint64_t*>(table(all)) + 1, 3,
          static_cast<std::uint32_t>(all.size())};
}

kernels::Stretches Card::stretches(std::span<const base::Stretch> bare) {
  return {reinterpret_cast<const std::uint64_t*>(table(bare)), 2,
          static_cast<std::uint32_t>(bare.size())};
}

kernels::Words Card::words(const Alphabet& alphabet) {
  return {values(std::nullopt),
          table<std::uint32_t>(alphabet.name(), index_->forms(),
                               [&] { return alphabet.ranks_of_forms(); }),
          index_->types()};
}

kernels::Values Card::values(const std::optional<LayerView>& by_token) {
  if (!by_token) return {0, 0, index_->forms() - 1};
  const std::span<const std::string_view> planes = by_token->planes();
  const auto name_of = [&](std::size_t plane) {
    return fmt::format("{}{}", by_token->prefix(), plane);
  };
  const std::size_t first =
      std::ranges::find(columns_, name_of(0), &TokenColumn::name) - columns_.begin();
  for (std::size_t plane = columns_.size() - first; plane < planes.size(); ++plane)
    columns_.push_back({name_of(plane), planes[plane], 8});
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(planes.size()),
          by_token->values() - 1};
}

void Card::add_sentences() {
  if (!std::exchange(has_sentences_, true))
    columns_.push_back({"sentences", index_->file().section("sentences"), 1});
}

base::Stretch Card::widened(base::Stretch tokens, std::uint32_t margin) const {
  return {(tokens.begin - std::min<std::uint64_t>(tokens.begin, margin)) / 8 * 8,
          std::min(index_->tokens(), tokens.end + margin)};
}

void Card::upload(const TokenColumn& column, char* to, const Context& context) const {
  constexpr std::uint64_t kBytesAtOnce = 256 * kMebibyte;
  const base::Stretch held = widened(share_, kMostMargin);
  const std::string_view stored = column.stored(held);
  for (std::uint64_t done = 0; done < stored.size(); done += kBytesAtOnce) {
    base::throw_if_cancelled(context);
    const std::string_view some = stored.substr(done, kBytesAtOnce);
    space_->send_bytes(to + done, some.data(), some.size());
    index_->file().note_scanned(some.size());
  }
  space_->stream().zero_bytes(to + stored.size(), column.bytes_for(held.size()) - stored.size());
}

void Card::keep_columns(const Context& context) {
  for (const TokenColumn& column : std::span(columns_).subspan(kept_.size())) {
    const std::uint64_t bytes = column.bytes_for(widened(share_, kMostMargin).size());
    const auto fill = [&](void* to) { upload(column, static_cast<char*>(to), context); };
    const bool is_kept = space_->keeps(column.name) || bytes <= space_->free_bytes() / 3 * 2;
    kept_.push_back(is_kept ? static_cast<const char*>(keep(column.name, bytes, fill)) : nullptr);
  }
  planes_ = space_->take<const std::uint8_t*>(columns_.size());
}

kernels::Slab Card::slab_at(base::Stretch own, base::Stretch held,
                            std::span<const char* const> streamed) {
  const auto narrow = [&](std::uint64_t at) { return static_cast<std::uint32_t>(at - held.begin); };
  kernels::Slab slab{nullptr,          nullptr,           planes_,        held.begin,
                     narrow(held.end), narrow(own.begin), narrow(own.end)};
  const std::uint64_t skipped = held.begin - widened(share_, kMostMargin).begin;
  std::vector<const std::uint8_t*> starts;
  for (std::size_t i = 0, next = 0; i < columns_.size(); ++i) {
    starts.push_back(reinterpret_cast<const std::uint8_t*>(
        kept_[i] != nullptr ? kept_[i] + (skipped * columns_[i].bits / 8) : streamed[next++]));
    if (columns_[i].bits == 1) slab.sentence_bits = starts.back();
  }
  slab.forms = reinterpret_cast<const std::uint32_t*>(starts[0]);
  space_->send_bytes(static_cast<void*>(planes_), static_cast<const void*>(starts.data()),
                     starts.size() * sizeof starts[0]);
  return slab;
}

void Card::for_each_slab(std::uint32_t margin, std::uint64_t bytes_per_token,
                         const Context& context,
                         const std::function<void(const kernels::Slab&)>& visit) {
  if (share_.size() == 0) return;
  std::vector<TokenColumn> streamed;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (kept_.at(i) == nullptr) streamed.push_back(columns_[i]);
  }
  std::uint64_t most_held = bytes_per_token > 0 ? space_->room_for(bytes_per_token) : 1U << 30;
  if (!streamed.empty())
    most_held = std::min(most_held, SlabStream::tokens_that_fit(streamed, slot_bytes_));

  std::uint64_t slabs = 1;
  if (widened(share_, margin).size() > most_held) {
    const std::uint64_t overlap = (2 * margin) + 8;
    if (most_held < 2 * overlap) space_->throw_no_room();
    slabs = (share_.size() + most_held - overlap - 1) / (most_held - overlap);
  }
  if (!streamed.empty() && !stream_) stream_ = std::make_unique<SlabStream>(slot_bytes_);

  const auto start_copying = [&](std::uint64_t number) {
    if (streamed.empty() || number == slabs) return std::vector<const char*>();
    const base::Stretch held = widened(share_.part(number, slabs), margin);
    index_->file().note_scanned(streamed[0].bytes_for(held.size()));
    return stream_->fill(number, streamed, held, context);
  };
  std::vector<const char*> next = start_copying(0);
  for (std::uint64_t number = 0; number < slabs; ++number) {
    base::throw_if_cancelled(context);
    const std::vector<const char*> current = std::exchange(next, start_copying(number + 1));
    const base::Stretch own = share_.part(number, slabs);
    const device::Workspace::Scope scope(*space_);
    if (!streamed.empty()) stream_->begin_use(number, space_->stream());
    visit(slab_at(own, widened(own, margin), current));
    if (!streamed.empty()) stream_->end_use(number, space_->stream());
  }
}

void Card::end_job() noexcept {
  device::try_use_device(space_->gpu().id);
  space_->clear();
  columns_.resize(1);
  kept_.clear();
  has_sentences_ = false;
}

}  // namespace wordwarp::concord
