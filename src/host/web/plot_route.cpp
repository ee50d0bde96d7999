#include <algorithm>
#include <numeric>

#include "concord/resident/search_job.hpp"
#include "web/requests.hpp"
#include "web/routes.hpp"

namespace wordwarp::web {
namespace {

constexpr std::uint64_t kPlotBins = 240;

base::Stretch plot_bin(std::uint64_t bin, base::Stretch all) {
  const auto start_of = [&](std::uint64_t number) {
    return all.begin + (((number * all.size()) + kPlotBins - 1) / kPlotBins);
  };
  return {start_of(bin), start_of(bin + 1)};
}

}  // namespace

/// The whole subcorpus first, and then the documents with the most hits.
Json plot_hits(const Call& call) {
  constexpr std::size_t kMostDocuments = 50;
  const concord::IndexData& data = call.study.index.data();
  const Context& context = call.context;
  const Query query = read_lines_request(call, 0).request.search.resolve(call.study.index);
  const concord::Plan plan = concord::compile(data, query, context);
  const concord::Subcorpus subcorpus = plan.documents(context);
  const auto count = [&](std::span<const base::Stretch> stretches) {
    Execution execution;
    return concord::count_hits_in(
        plan, stretches, {call.served.placement, call.served.gpu_memory_bytes}, context, execution);
  };

  std::vector<base::Stretch> stretches;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> owners;
  for (std::uint64_t bin = 0; bin < kPlotBins; ++bin) {
    subcorpus.for_each(plot_bin(bin, {0, subcorpus.tokens()}),
                       [&](std::uint64_t document, base::Stretch positions) {
                         stretches.push_back(positions);
                         owners.emplace_back(bin, document);
                       });
  }
  std::vector<std::uint64_t> whole(kPlotBins);
  struct Strip {
    concord::Document document;
    std::uint64_t hits;
  };
  std::vector<Strip> strips;
  auto owner = owners.begin();
  for (const std::uint64_t hits : count(stretches)) {
    const auto [bin, document] = *owner++;
    if (hits == 0) continue;
    if (strips.empty() || strips.back().document.number != document)
      strips.push_back({data.document(document), 0});
    strips.back().hits += hits;
    whole[bin] += hits;
  }
  const std::size_t documents = strips.size();
  std::ranges::stable_sort(strips, std::greater(), &Strip::hits);
  strips.resize(std::min(documents, kMostDocuments));

  stretches.clear();
  for (const Strip& strip : strips) {
    for (std::uint64_t bin = 0; bin < kPlotBins; ++bin)
      stretches.push_back(plot_bin(bin, {strip.document.begin, strip.document.end}));
  }
  const std::vector<std::uint64_t> bins = count(stretches);
  Json rows = Json::array();
  for (const auto& [document, hits] : strips) {
    const auto own = std::span(bins).subspan(rows.size() * kPlotBins, kPlotBins);
    rows.push_back({{"document", data.name(document)},
                    {"hits", hits},
                    {"tokens", document.end - document.begin},
                    {"bins", std::vector(own.begin(), own.end())}});
  }
  const std::uint64_t hits = std::reduce(whole.begin(), whole.end());
  return {{"whole", {{"hits", hits}, {"tokens", subcorpus.tokens()}, {"bins", whole}}},
          {"documents", rows},
          {"total", documents}};
}

}  // namespace wordwarp::web
