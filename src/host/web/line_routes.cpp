#include <algorithm>

#include "concord/lines/hit_lines.hpp"
#include "concord/lines/result.hpp"
#include "concord/output/formatter.hpp"
#include "concord/query/plan.hpp"
#include "concord/query/span.hpp"
#include "web/requests.hpp"
#include "web/routes.hpp"

namespace wordwarp::web {
namespace {

constexpr int kUsualContext = 14;
/// Marks a collocate, in place of a sort key's number.
constexpr int kCollocate = -2;

/// Cuts a cell into parts, each with the number of the sort key that it is, or -1. The first
/// `collocates` keys mark collocates instead.
Json stretches_of(std::string_view cell, const concord::Line& line,
                  std::span<const concord::SortKey> keys, int collocates = 0) {
  Json stretches = Json::array();
  concord::for_each_stretch(cell, line, keys, [&](std::string_view text, int key) {
    if (key >= 0) key = key < collocates ? kCollocate : key - collocates;
    if (!text.empty()) stretches.push_back({text, key});
  });
  return stretches;
}

void add_company(const concord::Plan& plan, base::Stretch side, std::vector<std::uint64_t>& found) {
  for (std::uint64_t at = side.begin; plan.company && at < side.end; ++at) {
    if (plan.company->matches(at)) found.push_back(at);
  }
  for (const auto& [hits, is_wanted] : plan.neighbours) {
    if (!is_wanted) continue;
    std::size_t hit = std::ranges::lower_bound(hits.starts, side.begin) - hits.starts.begin();
    for (; hit < hits.size() && hits.starts[hit] + hits.length(hit) <= side.end; ++hit) {
      for (std::size_t i = 0; i < hits.length(hit); ++i) found.push_back(hits.starts[hit] + i);
    }
  }
}

/// The tokens for whose sake a hit was kept: its company, or its partner in a relation.
std::vector<std::uint64_t> collocates_of(const concord::Result& result, base::Stretch hit) {
  std::vector<std::uint64_t> found;
  for (auto [own, end] = result.collocates.equal_range(hit.begin); own != end; ++own)
    found.push_back(own->second);
  const concord::Plan& plan = *result.plan;
  const concord::Document scope = plan.part_at(hit.begin);
  add_company(plan, concord::span_before(plan.span, hit.begin, scope), found);
  add_company(plan, concord::span_after(plan.span, hit.end, scope), found);
  return found;
}

Json describe_line(const concord::Result& result, std::uint64_t row, int context) {
  const auto& lines = dynamic_cast<const concord::HitLines&>(*result.lines);
  const concord::Hits& hits = lines.hits();
  const base::Stretch hit{hits.starts[row], hits.starts[row] + hits.length(row)};
  std::vector<concord::SortKey> marked;
  for (const std::uint64_t at : collocates_of(result, hit)) {
    const auto offset =
        static_cast<int>(at < hit.end ? at - hit.begin : at - hit.end + hits.longest);
    marked.push_back({.offset = offset});
    context = std::max({context, -offset, offset + 1 - static_cast<int>(hits.longest)});
  }
  const auto collocates = static_cast<int>(marked.size());
  marked.insert(marked.end(), result.keys.begin(), result.keys.end());

  concord::Line line;
  lines.fill(row, {}, {.context = context, .with_words = true}, line);
  const std::string_view left = clipped(line.cells[2], true);
  const std::string_view node = clipped(line.cells[3]);
  const std::string_view right = clipped(line.cells[4]);
  const bool has_sense = line.cells.size() > 5 + line.details.size();
  Json described{{"document", line.cells[0]},
                 {"at", hit.begin},
                 {"length", hit.size()},
                 {"left", stretches_of(left, line, result.keys)},
                 {"node", node},
                 {"right", stretches_of(right, line, result.keys)},
                 {"sense", has_sense ? line.cells[5] : ""},
                 {"details", line.details},
                 {"is_right_to_left", concord::reads_right_to_left(line, lines.columns())}};
  if (collocates > 0) {
    for (const std::string_view cell : {left, node, right})
      described["marked"].push_back(stretches_of(cell, line, marked, collocates));
  }
  return described;
}

}  // namespace

Json find_lines(const Call& call) {
  const Index& index = call.study.index;
  const std::uint64_t first = call.in.number("page", 0, kLastPage) * kRowsPerPage;
  auto [request, command] = read_lines_request(call, kUsualContext);
  const std::uint64_t limit = request.ordering.limit.value_or(UINT64_MAX);
  request.ordering.limit = std::min(limit, first + kRowsPerPage);
  const Concordance found = request.make(index, call.context);
  const concord::Result& result = found.data();
  Json lines = Json::array();
  for (std::uint64_t at = first; at < found.lines(); ++at)
    lines.push_back(describe_line(result, result.order[at], request.style.context));
  const std::optional<concord::Subcorpus>& subcorpus = result.plan->subcorpus;
  return {{"total", found.hits()},
          {"lines", lines},
          {"near", request.search.words_near(index)},
          {"backend", found.backend()},
          {"shown", std::min({found.hits(), limit, request.ordering.sample.value_or(UINT64_MAX)})},
          {"tokens", subcorpus ? subcorpus->tokens() : index.tokens()},
          {"details", request.ordering.shown},
          {"method", result.lines->method()},
          {"command", command}};
}

Json widen_context(const Call& call) {
  const Parameters& in = call.in;
  const Index& index = call.study.index;
  const std::uint64_t at = in.number("at", 0, index.tokens() - 1);
  concord::HitLines one(index, concord::Alphabet(index.data(), "", {}));
  one.set_hits(
      {.starts = {at}, .longest = std::max<std::size_t>(in.number("length", 1, 10'000), 1)});
  concord::Line line;
  one.fill(0, {}, {.context = static_cast<int>(in.number("words", 80, concord::kMaxContext))},
           line);
  return {{"left", clipped(line.cells[2], true)},
          {"node", clipped(line.cells[3])},
          {"right", clipped(line.cells[4])},
          {"fields", fields_of(index, index.data().document_at(at).number)}};
}

}  // namespace wordwarp::web
