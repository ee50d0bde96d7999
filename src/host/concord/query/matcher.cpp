#include "concord/query/matcher.hpp"

#include "base/context.hpp"
#include "concord/query/labelled_run.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::concord {
namespace {

/// Goes back from the anchors to every place where a match could start, and then forward from each.
class Matcher {
 public:
  Matcher(const Plan& plan, const Automata& automata, const Context& context)
      : plan_(&plan),
        automata_(&automata),
        context_(&context),
        forward_(plan, automata.forward),
        backward_(plan, automata.backward),
        with_ends_(plan, automata.backward),
        labelled_(plan, automata.forward, [this](std::size_t work) { count_step(work); }),
        longest_(plan.longest()) {}

  Positions match(const Positions& anchors) {
    Positions matches;
    // One sweep serves all the anchors, so no token is read twice on the way back.
    for (auto next = anchors.rbegin(); next != anchors.rend();) {
      std::uint64_t at = *next;
      if (!scope_.holds(at)) scope_ = plan_->scope_at(at);
      backward_.clear();
      for (std::uint64_t anchor = at;; --at) {
        for (; next != anchors.rend() && *next >= at; ++next) {
          for (const std::uint32_t state : automata_->anchor_states) backward_.enter(state, at + 1);
          anchor = at;
        }
        step(backward_, at, at);
        if (backward_.has_matched()) starts_.push_back(at);
        if (!backward_.is_alive() || at == scope_.begin || is_barrier(at) ||
            anchor - at >= plan_->most_tokens)
          break;
      }
      if (plan_->labelling.decides_matches) follow_labels(matches);
      if (!starts_.empty()) find_ends(matches);
    }
    std::ranges::reverse(matches);
    return matches;
  }

 private:
  [[nodiscard]] bool is_barrier(std::uint64_t edge) const {
    return plan_->within_sentence && plan_->index->starts_sentence(edge);
  }

  void step(Run& run, std::uint64_t position, std::uint64_t edge) {
    count_step(run.width());
    run.step(position, edge);
  }

  void count_step(std::size_t width) {
    constexpr std::uint64_t kFreeWork = 20'000'000;
    constexpr std::uint64_t kMostWays = 1000;
    work_ += width;
    if (++steps_ % 4096 != 0 && width <= kMostWays) return;
    base::throw_if_cancelled(*context_);
    if (work_ > kFreeWork + (kMostWays * steps_)) {
      throw UsageError(
          "the query can match in more than 1,000 ways at once, which would take too "
          "long; lower the numbers in its braces");
    }
  }

  void follow_labels(Positions& matches) {
    for (const std::uint64_t start : starts_) {
      if (const std::optional<Places> found = labelled_.match_from(start, scope_))
        matches.push_back((start << kLengthBits) | found->match.size());
    }
    starts_.clear();
  }

  /// Most matches are short, and a run from each start is quickest. Where those runs would read the
  /// same tokens again and again, one sweep takes over.
  void find_ends(Positions& matches) {
    const std::uint64_t most_steps = steps_ + (4 * (starts_.front() - starts_.back() + longest_));
    std::size_t done = 0;
    for (; done < starts_.size() && steps_ < most_steps; ++done) {
      if (const std::size_t length = length_from(starts_[done]); length > 0)
        matches.push_back((starts_[done] << kLengthBits) | length);
    }
    // The tokens from `at` on have been read.
    std::uint64_t at = 0;
    for (const std::uint64_t start : std::span(starts_).subspan(done)) {
      std::uint64_t end = at > start ? sweep(at, start) : 0;
      if (at <= start || (plan_->longest_match && end > start + plan_->most_tokens)) {
        with_ends_.clear();
        end = sweep(std::min(scope_.end, start + longest_), start);
      }
      at = start;
      if (end > 0 && end - start <= plan_->most_tokens)
        matches.push_back((start << kLengthBits) | (end - start));
    }
    starts_.clear();
  }

  /// Reads back from an edge to a start, and returns the end of its match or 0.
  std::uint64_t sweep(std::uint64_t edge, std::uint64_t start) {
    std::uint64_t end = 0;
    for (; edge > start; --edge) {
      if (is_barrier(edge)) with_ends_.clear();
      with_ends_.add_end(edge);
      count_step(with_ends_.width());
      end = with_ends_.step(edge - 1);
    }
    return end;
  }

  /// 0 if no match starts there.
  std::size_t length_from(std::uint64_t start) {
    std::size_t length = 0;
    forward_.clear();
    forward_.enter(automata_->forward.start, start);
    for (std::uint64_t at = start; at < std::min(scope_.end, start + plan_->most_tokens);) {
      step(forward_, at, at + 1);
      ++at;
      if (forward_.has_matched()) length = at - start;
      if ((length > 0 && !plan_->longest_match) || !forward_.is_alive() || is_barrier(at)) break;
    }
    return length;
  }

  const Plan* plan_;
  const Automata* automata_;
  const Context* context_;
  Run forward_;
  Run backward_;
  RunWithEnds with_ends_;
  LabelledRun labelled_;
  std::size_t longest_;
  Document scope_;
  /// The places where matches may start, the last one first.
  Positions starts_;
  std::uint64_t steps_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace

Positions match_around(const Positions& anchors, const Plan& plan, const Automata& automata,
                       const Context& context) {
  return Matcher(plan, automata, context).match(anchors);
}

}  // namespace wordwarp::concord
