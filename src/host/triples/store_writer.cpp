#include "triples/store_writer.hpp"

#include <numeric>

#include "base/bytes.hpp"
#include "base/context.hpp"
#include "io/container_writer.hpp"
#include "sync/communicator.hpp"

namespace wordwarp::triples {
namespace {

constexpr std::uint64_t kBlockBytes = std::uint64_t{1} << 20;

std::string block_at(const io::Spool& spool, std::uint64_t offset) {
  std::string block(std::min(kBlockBytes, spool.size() - offset), '\0');
  spool.read(offset, block);
  return block;
}

/// Each block waits until it is asked for, so that rank 0 holds one for each rank.
void send_when_asked(const io::Spool& spool, sync::Communicator& ranks) {
  for (std::uint64_t offset = 0; offset < spool.size(); offset += kBlockBytes) {
    ranks.receive(0, sync::Channel::kPulls);
    ranks.send(0, sync::Channel::kShards, block_at(spool, offset));
  }
}

void write_pairs(const Numbered& numbered, std::span<const std::uint64_t> starts,
                 const io::Spool& own, io::ContainerWriter& writer, const Context& context) {
  struct Source {
    std::string block;
    std::size_t used = 0;
  };
  sync::Communicator* ranks = sync::ranks_of(context);
  std::vector<Source> sources(ranks != nullptr ? ranks->size() : 1);
  std::uint64_t own_offset = 0;
  const auto next_block = [&](int owner) {
    base::throw_if_cancelled(context);
    if (owner == 0) return block_at(own, std::exchange(own_offset, own_offset + kBlockBytes));
    ranks->send(owner, sync::Channel::kPulls, {});
    return ranks->receive(owner, sync::Channel::kShards).bytes;
  };
  const PairCode code(numbered.order.size());
  for (std::size_t number = 0; number < numbered.predicates.size(); ++number) {
    const int owner = owner_of(numbered.term(numbered.predicates[number]), context);
    Source& source = sources[owner];
    for (std::uint64_t left = (starts[number + 1] - starts[number]) * code.bytes; left > 0;) {
      if (source.used == source.block.size()) source = {next_block(owner)};
      const std::string_view part = std::string_view(source.block).substr(source.used, left);
      writer.append(part);
      source.used += part.size();
      left -= part.size();
    }
  }
  writer.add_section(std::string(PairCode::kPadding, '\0'));
}

void write_terms(const Numbered& numbered, io::ContainerWriter& writer) {
  std::vector<std::uint64_t> offsets{0};
  for (const std::uint32_t place : numbered.order)
    offsets.push_back(offsets.back() + numbered.terms[place].size());
  writer.add_section(base::bytes_of(offsets));
  std::string block;
  for (const std::uint32_t place : numbered.order) {
    if (block.append(numbered.terms[place]).size() < kBlockBytes) continue;
    writer.append(block);
    block.clear();
  }
  writer.add_section(block);
}

}  // namespace

std::uint64_t write_store(const Numbered& numbered, const SortedPairs& sorted,
                          std::uint64_t files_loaded, OutputFile* file, const Context& context) {
  const std::vector<std::uint64_t> counts = sync::gather_values(context, sorted.counts);
  std::vector<std::uint64_t> starts(sorted.counts.size() + 1);
  for (std::size_t i = 0; i < counts.size(); ++i)
    starts[(i % sorted.counts.size()) + 1] += counts[i];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  if (file == nullptr) {
    for (const auto& spool : sorted.bytes) send_when_asked(*spool, *context.ranks);
    return starts.back();
  }
  io::ContainerWriter writer(*file, kStoreKind);
  write_terms(numbered, writer);
  writer.add_section(base::bytes_of(numbered.predicates));
  writer.add_section(base::bytes_of(starts));
  for (const auto& spool : sorted.bytes) write_pairs(numbered, starts, *spool, writer, context);
  writer.add_section(base::bytes_of(std::array{files_loaded}));
  writer.finish();
  return starts.back();
}

}  // namespace wordwarp::triples
