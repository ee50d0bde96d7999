#include "stats/labelled_hits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/context.hpp"
#include "concord/query/labelled_run.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::stats {

using concord::Label;

std::vector<Label> labels_named(std::vector<std::string> names, const concord::Plan& plan) {
  const std::vector<std::string>& known = plan.labelling.names;
  if (names.empty() && !plan.is_expanded && std::ranges::count(known, "target") > 0)
    names = {"target"};
  std::vector<Label> labels;
  for (const std::string& name : names) {
    if (name == "match" || name == "matchend") {
      labels.push_back(name == "match" ? concord::kFirstToken : concord::kLastToken);
      continue;
    }
    const auto found = std::ranges::find(known, name == "@" ? "target" : name);
    if (found == known.end()) {
      throw UsageError(fmt::format(R"(--label: the query has no label "{}"; write one as in a:[])",
                                   printable(name)));
    }
    if (plan.is_expanded) throw UsageError("--label counts a match's tokens; leave out expand");
    labels.push_back(static_cast<Label>(found - known.begin()));
  }
  return labels;
}

std::uint64_t for_each_labelled(const concord::Hits& hits, const concord::Plan& plan,
                                std::span<const Label> labels, const Context& context,
                                const PositionSink& sink) {
  const concord::Automaton forward(plan.root, concord::Automaton::Direction::kForward);
  concord::LabelledRun run(plan, forward, [](std::size_t /*work*/) {});
  const concord::Phrase phrase = plan.phrase();
  const concord::LabelOffsets fixed = plan.offsets_in(phrase);
  const bool needs_run =
      phrase.empty() && std::ranges::any_of(labels, [](Label label) { return label >= 0; });
  std::uint64_t unset = 0;
  concord::Document scope;
  std::vector<std::uint64_t> positions;
  for (std::size_t hit = 0; hit < hits.size(); ++hit) {
    if (hit % 1024 == 0) base::throw_if_cancelled(context);
    const std::uint64_t start = hits.starts[hit];
    if (!scope.holds(start)) scope = needs_run ? plan.scope_at(start) : plan.part_at(start);
    concord::Places places{start, {start, start + hits.length(hit)}, fixed};
    if (needs_run) places = run.match_from(start, scope).value_or(places);
    positions.resize(labels.empty() ? places.match.size() : 0);
    std::iota(positions.begin(), positions.end(), start);
    for (const Label label : labels) {
      if (const auto position = places.position_of(label)) positions.push_back(*position);
    }
    if (positions.size() < labels.size()) {
      ++unset;
    } else {
      sink(positions, {scope.number, start, start + hits.length(hit)});
    }
  }
  return unset;
}

}  // namespace wordwarp::stats
