#include "concord/query/anchors.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "base/stretch.hpp"
#include "base/vector_sort.hpp"
#include "concord/index/postings.hpp"

namespace wordwarp::concord {
namespace {

/// The cost of finding one type's list in one block, measured in tokens scanned.
constexpr std::uint64_t kCostOfLookup = 64;

bool is_worth_postings(const IndexData& index, std::size_t types) {
  return types <= 1 || types * kCostOfLookup <= index.schema().block_tokens;
}

struct Choice {
  std::vector<std::size_t> tests;
  std::uint64_t occurrences = 0;
};

/// Chooses the anchors for a node. Returns nothing if the node can match without a token.
std::optional<Choice> choose(const Plan& plan, const Node& node);

/// Every path crosses each place, so the parts that cross any one place can serve as anchors.
std::optional<Choice> choose_among_paths(const Plan& plan, const Node& node) {
  std::optional<Choice> best;
  for (std::size_t place = 0; place < node.most; ++place) {
    Node crossing{Node::Kind::kChoice};
    std::ranges::copy_if(node.parts, std::back_inserter(crossing.parts), [&](const Node& part) {
      return part.least <= place && place < part.most;
    });
    const std::optional<Choice> own = choose(plan, crossing);
    if (own && (!best || own->occurrences < best->occurrences)) best = own;
  }
  return best;
}

std::optional<Choice> choose(const Plan& plan, const Node& node) {
  if (node.kind == Node::Kind::kToken) {
    const IndexData& index = *plan.index;
    const TokenTest& test = plan.tests[node.test];
    // If a scan is needed anyway, a test that rejects some tokens is the better anchor.
    if (test.accepts_any_form())
      return Choice{{node.test}, (3 * index.tokens()) + (test.is_decided_by_form() ? 1 : 0)};
    return Choice{{node.test},
                  is_worth_postings(index, test.types().size())
                      ? estimate_occurrences(index, test.types())
                      : 3 * index.tokens()};
  }
  if (node.kind == Node::Kind::kRepeat && node.least == 0) return std::nullopt;
  if (node.kind == Node::Kind::kPaths) return choose_among_paths(plan, node);
  std::optional<Choice> best;
  for (const Node& part : node.parts) {
    std::optional<Choice> own = choose(plan, part);
    if (!own && node.kind == Node::Kind::kChoice) return std::nullopt;
    if (!own) continue;
    if (best && node.kind == Node::Kind::kChoice) {
      best->tests.insert(best->tests.end(), own->tests.begin(), own->tests.end());
      best->occurrences += own->occurrences;
    } else if (!best || own->occurrences < best->occurrences) {
      best = std::move(own);
    }
  }
  return best;
}

}  // namespace

Anchors::Anchors(const Plan& plan)
    : plan_(&plan), tests_(plan.tests.size()), occurrences_(plan.index->tokens()) {
  std::iota(tests_.begin(), tests_.end(), 0);
  if (std::optional<Choice> choice = choose(plan, plan.root)) {
    tests_ = std::move(choice->tests);
    occurrences_ = std::min(occurrences_, choice->occurrences);
  }
  if (plan.settled) occurrences_ = plan.settled->size();
  std::ranges::sort(tests_);
  for (const std::size_t number : tests_) {
    const TokenTest& test = plan.tests[number];
    is_decided_by_type_ = is_decided_by_type_ && test.is_decided_by_type();
    needs_scan_ = needs_scan_ || test.accepts_any_form() ||
                  !is_worth_postings(*plan.index, types_.size() + test.types().size());
    if (!needs_scan_) types_.insert(types_.end(), test.types().begin(), test.types().end());
  }
  std::ranges::sort(types_);
  types_.erase(std::ranges::unique(types_).begin(), types_.end());
}

bool Anchors::passes(std::uint64_t position) const {
  return std::ranges::any_of(
      tests_, [&](std::size_t test) { return plan_->tests[test].matches(position); });
}

std::vector<std::uint64_t> Anchors::find_in_block(std::uint64_t block, base::Stretch tokens) const {
  const IndexData& index = *plan_->index;
  const base::Stretch whole = index.tokens_of_block(block);
  const base::Stretch own = tokens.within(whole);
  std::vector<std::uint64_t> positions;
  if (plan_->subcorpus && !plan_->subcorpus->overlaps(own)) return positions;
  if (needs_scan_ || own.size() < whole.size() / 64) {
    for (std::uint64_t at = own.begin; at < own.end; ++at) {
      if (passes(at)) positions.push_back(at);
    }
    return positions;
  }
  for (const std::uint32_t type : types_) append_occurrences(index, block, type, positions);
  if (types_.size() > 1) base::sort_ascending(positions);
  if (own != whole)
    std::erase_if(positions, [&](std::uint64_t at) { return at < own.begin || at >= own.end; });
  if (!is_decided_by_type_) std::erase_if(positions, [&](std::uint64_t at) { return !passes(at); });
  return positions;
}

std::vector<std::uint64_t> Anchors::find(base::Stretch tokens) const {
  const IndexData& index = *plan_->index;
  std::vector<std::uint64_t> positions;
  for (std::uint64_t block = index.block_at(tokens.begin);
       block < index.blocks() && index.tokens_of_block(block).begin < tokens.end; ++block) {
    std::vector<std::uint64_t> own = find_in_block(block, tokens);
    if (positions.empty()) positions.swap(own);
    positions.insert(positions.end(), own.begin(), own.end());
  }
  if (plan_->subcorpus || !plan_->bounds.empty()) {
    Document scope;
    std::erase_if(positions, [&](std::uint64_t at) {
      return !scope.holds(at) && !(scope = plan_->scope_at(at)).holds(at);
    });
  }
  return positions;
}

}  // namespace wordwarp::concord
