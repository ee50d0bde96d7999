#include <fmt/core.h>

#include <filesystem>
#include <numeric>

#include "device/choose.hpp"
#include "io/update_lock.hpp"
#include "sync/communicator.hpp"
#include "triples/read_files.hpp"
#include "triples/store_writer.hpp"
#include "triples/terms.hpp"
#include "wordwarp/cluster.hpp"
#include "wordwarp/devices.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/neighbours.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp {
namespace triples {
namespace {

/// The old store is verified whole, since its damage would otherwise be copied under good
/// checksums.
std::unique_ptr<StoreFile> open_old(const std::string& path, const Context& context) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (path == "-" || fs::is_other(path, error))
    throw UsageError("--store must name a file, since it is read and replaced");
  const bool exists = fs::exists(path, error) && fs::file_size(path, error) != 0;
  const std::vector<int> found = sync::gather_values<int>(context, {exists ? 1 : 0});
  if (std::ranges::min(found) != std::ranges::max(found))
    throw InputError(path + " is not on every node; keep it in a folder that they share");
  if (!exists) return nullptr;
  auto old = std::make_unique<StoreFile>(path);
  if (is_first_rank(context)) old->container().verify(context);
  return old;
}

SortedPairs sort_on_both(const Numbered& numbered, StoreOptions options, const Context& context,
                         LoadSummary& summary) {
  Placement on_gpu = std::exchange(options.placement, {Backend::kCpu});
  on_gpu.backend = Backend::kCuda;
  const Stopwatch watch;
  SortedPairs by_cpu = sort_pairs(numbered, options, context);
  const double cpu_seconds = watch.seconds();
  if (const auto obstacle = why_no_gpu(on_gpu)) {
    tell(context, Severity::kWarning, "there are no GPU times: " + *obstacle);
    return by_cpu;
  }
  summary.cpu_sort_seconds = cpu_seconds;
  by_cpu.bytes = {};
  options.placement = on_gpu;
  SortedPairs by_gpu = sort_pairs(numbered, options, context);
  if (by_gpu.checksum == by_cpu.checksum && by_gpu.counts == by_cpu.counts) return by_gpu;
  throw DeviceError(
      "the GPU's sort differs from the CPU's, so nothing was saved; run `gpu_triples selftest`, or "
      "give --backend cpu");
}

LoadSummary update_store(const std::string& path, std::span<const std::string> inputs,
                         const StoreOptions& options, const Context& context,
                         const std::function<void(Draft&)>& fill) {
  if (options.compare && options.placement.backend == Backend::kCpu)
    throw UsageError("--compare uses both back ends; leave out --backend cpu");
  device::choose_gpus(options.placement, false, {});
  const bool writes = is_first_rank(context);
  const io::Descriptor lock = writes ? io::lock_for_update(path, context) : io::Descriptor();
  sync::gather_values<int>(context, {0});  // The other ranks look only once the lock is held.
  const std::unique_ptr<StoreFile> old = open_old(path, context);
  const auto file = writes ? std::make_unique<OutputFile>(path, inputs) : nullptr;

  LoadSummary summary;
  Stopwatch watch;
  auto draft = std::make_unique<Draft>(options, context);
  draft->files = old ? old->files_loaded() : 0;
  fill(*draft);
  const std::uint64_t files = draft->files;
  const auto read = sync::gather_values<std::uint64_t>(context, {draft->size()});
  summary.read = std::reduce(read.begin(), read.end());
  summary.read_seconds = watch.lap();

  const Numbered numbered = number_terms(std::move(draft), old.get(), options, context);
  summary.dictionary_seconds = watch.lap();
  const SortedPairs sorted = options.compare ? sort_on_both(numbered, options, context, summary)
                                             : sort_pairs(numbered, options, context);
  summary.backend = sorted.backend;
  summary.sort_seconds = watch.lap() - summary.cpu_sort_seconds.value_or(0);

  summary.added =
      write_store(numbered, sorted, files, file.get(), context) - (old ? old->triples() : 0);
  if (file) file->commit();
  sync::gather_values<int>(context, {0});  // No rank goes on before the file is in place.
  summary.write_seconds = watch.lap();
  return summary;
}

void add_facts(const Vectors& vectors, const VectorFacts& facts, const Placement& placement,
               const Context& context, Draft& draft) {
  std::vector<std::string> terms;
  std::vector<std::size_t> ids(vectors.size());
  std::iota(ids.begin(), ids.end(), 0);
  terms.reserve(ids.size());
  for (const std::size_t id : ids) terms.push_back(word_term(vectors.word(id)));
  TripleBatch batch;
  const auto add = [&](std::size_t id, const std::string& predicate, const std::string& object) {
    batch.add(terms[id], predicate, object);
    if (batch.is_full()) draft.take(batch);
  };
  const auto add_neighbours = [&, similar = word_term("similar")](
                                  std::size_t id, std::span<const Neighbour> neighbours) {
    for (const Neighbour& other : neighbours) {
      if (other.cosine >= facts.min_cosine) add(id, similar, terms[other.id]);
    }
  };
  if (facts.neighbours > 0)
    list_neighbours(vectors, ids, {facts.neighbours, placement}, add_neighbours, context);
  if (const std::size_t count = facts.clusters.value_or((vectors.size() + 49) / 50); count > 0) {
    const std::vector<std::uint32_t> clusters = cluster_words(
        vectors, {.clusters = count, .seed = facts.seed, .placement = placement}, context);
    const std::string member = word_term("member");
    std::vector<std::string> names;
    for (const std::size_t id : ids) {
      if (clusters[id] == names.size())
        names.push_back(word_term(fmt::format("cluster_{}", vectors.word(id))));
      add(id, member, names.at(clusters[id]));
    }
  }
  draft.take(batch);
}

}  // namespace
}  // namespace triples

LoadSummary TripleStore::load(std::span<const std::string> paths, const std::string& store,
                              const StoreOptions& options, const Context& context) {
  return triples::update_store(store, paths, options, context, [&](triples::Draft& draft) {
    triples::read_files(paths, options, context, draft);
  });
}

LoadSummary TripleStore::load(const Vectors& vectors, const VectorFacts& facts,
                              const std::string& store, const StoreOptions& options,
                              const Context& context) {
  if (facts.neighbours == 0 && facts.clusters == 0U)
    throw UsageError("with no neighbours and no clusters there is nothing to add");
  return triples::update_store(store, {}, options, context, [&](triples::Draft& draft) {
    if (is_first_rank(context))
      triples::add_facts(vectors, facts, options.placement, context, draft);
  });
}

}  // namespace wordwarp
