#include "concord/resident/card_search.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "concord/query/automaton.hpp"

namespace wordwarp::concord {
namespace {

using kernels::Check;
using StateKind = kernels::State::Kind;

static_assert(Check::kAccepted == PlaceTest::kAccepted && Check::kRejected == PlaceTest::kRejected);

/// Sends the sets that a query's tokens are tested against, and chains checks of them.
class Checks {
 public:
  Checks(Card& card, const Plan& plan, const Context& context)
      : card_(&card), index_(plan.index), context_(&context) {}

  [[nodiscard]] const std::vector<Check>& all() const { return checks_; }

  /// Returns the test's first check.
  std::uint32_t add(const TokenTest& test) {
    if (const auto known = first_checks_.find(&test); known != first_checks_.end())
      return known->second;
    std::uint32_t first = add(test.by_place());
    if (!test.accepts_any_form()) first = add_by_form(set_of_forms(test), first);
    return first_checks_[&test] = first;
  }

  /// Adds the check that a word's edge needs: the next token must have text of its own.
  std::uint32_t add_has_text() {
    const auto has_text = [&](std::uint32_t form) {
      return !index_->schema().has_contractions || index_->form(form).token_size > 0;
    };
    return add_by_form(
        card_->table<std::uint32_t>("forms with text", (index_->forms() + 31) / 32,
                                    [&] { return select_forms(*index_, has_text, *context_); }),
        Check::kAccepted);
  }

 private:
  std::uint32_t add_by_form(const std::uint32_t* forms, std::uint32_t on_pass) {
    checks_.push_back({forms, card_->values(std::nullopt), on_pass, Check::kRejected});
    return static_cast<std::uint32_t>(checks_.size() - 1);
  }

  std::uint32_t add(const PlaceTest& test) {
    const auto moved = [base = static_cast<std::uint32_t>(checks_.size())](std::uint32_t next) {
      return next < Check::kRejected ? base + next : next;
    };
    for (const PlaceTest::Check& check : test.checks) {
      const kernels::Values values = card_->values(check.layer);
      checks_.push_back({send_set(check.passing, values.last + 1), values, moved(check.on_pass),
                         moved(check.on_fail)});
    }
    return moved(test.first);
  }

  const std::uint32_t* set_of_forms(const TokenTest& test) {
    if (test.has_whole_types() && test.types().size() <= (index_->forms() / 32) + 1) {
      const Alphabet alphabet(*index_, "", *context_);
      std::vector<std::uint32_t> ranks;
      for (const std::uint32_t type : test.types()) ranks.push_back(alphabet.rank_of_type(type));
      std::ranges::sort(ranks);
      return make_set(ranks, card_->words(alphabet).word_of_value, false, index_->forms());
    }
    const auto accepts = [&](std::uint32_t form) { return test.accepts_form(form); };
    return send_set(select_forms(*index_, accepts, *context_), index_->forms());
  }

  /// Sends a set as a list of members, a list of non-members or a bitmap, whichever is shortest.
  const std::uint32_t* send_set(std::span<const std::uint32_t> bits, std::uint32_t size) {
    std::uint64_t count = 0;
    for (const std::uint32_t word : bits) count += std::popcount(word);
    const bool is_inverted = count > size / 2;
    if ((is_inverted ? size - std::min<std::uint64_t>(count, size) : count) > bits.size())
      return card_->space().send(bits);
    std::vector<std::uint32_t> listed;
    for (std::uint32_t word = 0; word < bits.size(); ++word) {
      for (std::uint32_t rest = is_inverted ? ~bits[word] : bits[word]; rest != 0; rest &= rest - 1)
        listed.push_back((32 * word) + std::countr_zero(rest));
    }
    return make_set(listed, nullptr, is_inverted, size);
  }

  const std::uint32_t* make_set(std::span<const std::uint32_t> members, const std::uint32_t* table,
                                bool is_inverted, std::uint32_t size) {
    device::Workspace& space = card_->space();
    auto* bits = space.take<std::uint32_t>((size + 31) / 32);
    kernels::make_set({space.send(members), static_cast<std::uint32_t>(members.size()), table,
                       is_inverted, size, bits},
                      space);
    return bits;
  }

  Card* card_;
  const IndexData* index_;
  const Context* context_;
  std::vector<Check> checks_;
  std::map<const TokenTest*, std::uint32_t> first_checks_;
};

/// The automaton without its choices: each other state has a bit, and leads to a set of them.
class StateMasks {
 public:
  explicit StateMasks(const Automaton& automaton) : automaton_(&automaton) {
    unsigned next = 0;
    for (const Automaton::State& state : automaton.states)
      bits_.push_back(state.kind == Node::Kind::kChoice ? 0 : std::uint64_t{1} << next++);
  }

  [[nodiscard]] std::uint64_t reached_from(std::uint32_t first) const {
    std::uint64_t mask = 0;
    std::vector<bool> is_seen(bits_.size());
    for (std::vector<std::uint32_t> due{first}; !due.empty();) {
      const std::uint32_t number = due.back();
      due.pop_back();
      mask |= bits_[number];
      if (bits_[number] != 0 || is_seen[number]) continue;
      is_seen[number] = true;
      due.insert(due.end(), {automaton_->states[number].next, automaton_->states[number].other});
    }
    return mask;
  }

 private:
  const Automaton* automaton_;
  std::vector<std::uint64_t> bits_;
};

kernels::State state_on_card(Card& card, const Plan& plan, const Automaton::State& state,
                             Checks& checks) {
  switch (state.kind) {
    case Node::Kind::kToken:
      return {.first_check = checks.add(plan.tests[state.other]), .kind = StateKind::kToken};
    case Node::Kind::kWordEdge:
      return {.first_check = checks.add_has_text(), .kind = StateKind::kWordEdge};
    case Node::Kind::kRegionEdge:
      return {.edges = card.table<std::uint64_t>(plan.edges[state.other]),
              .edge_count = static_cast<std::uint32_t>(plan.edges[state.other].size()),
              .kind = StateKind::kRegionEdge};
    default:
      card.add_sentences();
      return {.kind = StateKind::kSentenceEdge};
  }
}

}  // namespace

CardSearch::CardSearch(Card& card, const Plan& plan, const Context& context)
    : space_(&card.space()),
      program_{.parts = card.parts(plan.subcorpus ? &*plan.subcorpus : nullptr),
               .bound_count = static_cast<std::uint32_t>(plan.bounds.size()),
               .longest = static_cast<std::uint32_t>(plan.longest()),
               .span = {plan.span.first, plan.span.last},
               .has_company = plan.company.has_value(),
               .within_sentence = plan.within_sentence,
               .takes_longest = plan.longest_match} {
  const Automaton automaton(plan.root, Automaton::Direction::kForward);
  const StateMasks masks(automaton);
  Checks checks(card, plan, context);
  std::vector<kernels::State> states(1);
  for (const Automaton::State& state : std::span(automaton.states).subspan(1)) {
    if (state.kind == Node::Kind::kChoice) continue;
    if (state.kind != Node::Kind::kToken) program_.edge_states |= std::uint64_t{1} << states.size();
    states.push_back(state_on_card(card, plan, state, checks));
    states.back().followers = masks.reached_from(state.next);
  }
  std::vector<kernels::Stretches> bounds(plan.bounds.size());
  std::ranges::transform(plan.bounds, bounds.begin(),
                         [&](const Stretches& bound) { return card.stretches(bound); });
  if (plan.within_sentence) card.add_sentences();
  if (plan.company) program_.company = checks.add(*plan.company);
  program_.start = masks.reached_from(automaton.start);
  program_.states = space_->send<kernels::State>(states);
  program_.checks = space_->send<Check>(checks.all());
  program_.bounds = space_->send<kernels::Stretches>(bounds);
}

std::uint32_t CardSearch::margin(std::uint32_t reach) const {
  const int company = program_.has_company
                          ? std::max(std::abs(program_.span.first), std::abs(program_.span.last))
                          : 0;
  return reach + program_.longest + company + 1;
}

kernels::Hits CardSearch::find(const kernels::Slab& slab, std::uint32_t reach) const {
  return kernels::find_hits(slab, program_, slab.begin - std::min(slab.begin, reach),
                            std::min(slab.size, slab.end + reach), *space_);
}

}  // namespace wordwarp::concord
