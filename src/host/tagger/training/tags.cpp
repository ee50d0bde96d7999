// The UPOS model is a conditional random field: the loss is the negative logarithm of the right
// tags' share among all ways to tag the sentence, found by the forward-backward algorithm.

#include <cmath>
#include <map>
#include <numeric>

#include "base/context.hpp"
#include "tagger/training/learner.hpp"
#include "tagger/training/training.hpp"

namespace wordwarp::tagger {
namespace {

using Scores = Learner::Scores;

// These were chosen on the development files of UD English EWT and Portuguese Bosque.
/// The learning rates, by a word's distance from the token.
constexpr std::array<float, kReach + 1> kWordRates{0.35F, 0.25F, 0.1F};
constexpr float kPairRate = 0.4F;
constexpr float kTransitionRate = 0.4F;
constexpr float kXposRate = 0.5F;
constexpr float kDropout = 0.2F;
/// A wrong tag gets this head start, so that the right one learns to win by a margin.
constexpr float kMargin = 1;

/// A word as training shows it, with the rows of its features.
struct Shown {
  Traits traits;
  char initial;
  std::array<std::vector<std::uint32_t>, (2 * kReach) + 1> rows;
};

/// Shows each word without its own use, and a rare word now and then as an unknown one.
class Teacher {
 public:
  /// With no learner, the words have only their traits.
  Teacher(const Lesson& lesson, Learner* learner) : lexicon_(lesson.lexicon), learner_(learner) {
    edge_ = show("", {});
    for (std::size_t i = 0; i < lesson.sentences.size(); ++i) {
      std::vector<Use>& uses = sentences_.emplace_back();
      for (std::size_t k = 0; k < lesson.tags[i].size(); ++k) {
        const std::string& form = lesson.sentences[i].words[k].form;
        uses.push_back({show(form, {lesson.tags[i][k].upos}), show(form, {.is_unknown = true}),
                        1 / (1 + static_cast<float>(lexicon_->count_of(Spelling(form).folded())))});
      }
    }
  }

  /// Returns a sentence's words, some shown as unknown, with `kEdgeTokens` edge words on each side.
  std::vector<const Shown*> draw(std::size_t sentence, Dice& dice) const {
    std::vector<const Shown*> words(kEdgeTokens, edge_);
    for (const Use& use : sentences_[sentence])
      words.push_back(dice.chance(use.share_unknown) ? use.unknown : use.known);
    words.resize(words.size() + kEdgeTokens, edge_);
    return words;
  }

 private:
  struct Use {
    const Shown* known;
    const Shown* unknown;
    float share_unknown;
  };

  const Shown* show(const std::string& form, const Hidden& hidden) {
    const auto [found, is_new] = shown_.try_emplace({form, hidden.tag});
    Shown& own = found->second;
    if (!is_new) return &own;
    features_.describe(form, *lexicon_, hidden);
    own.traits = features_.traits();
    own.initial = features_.initial();
    if (learner_ == nullptr) return &own;
    features_.for_each([&](int offset, std::uint32_t key) {
      own.rows.at(offset + kReach).push_back(learner_->row_for(key));
    });
    return &own;
  }

  const Lexicon* lexicon_;
  Learner* learner_;
  WordFeatures features_;
  std::map<std::pair<std::string, unsigned>, Shown> shown_;
  const Shown* edge_ = nullptr;
  std::vector<std::vector<Use>> sentences_;
};

Scores times(Scores a, const Scores& b) {
  for (unsigned lane = 0; lane < kLanes; ++lane) a[lane] *= b[lane];
  return a;
}

void add_multiple(float factor, const Scores& more, Scores& sums) {
  for (unsigned lane = 0; lane < kLanes; ++lane) sums[lane] += factor * more[lane];
}

float sum_of(const Scores& all) { return std::reduce(all.begin(), all.end()) + 1e-30F; }

Scores as_shares(const Scores& all) {
  Scores shares{};
  add_multiple(1 / sum_of(all), all, shares);
  return shares;
}

class UposTrainer {
 public:
  explicit UposTrainer(const Lesson& lesson)
      : lesson_(&lesson),
        tags_(lesson.lexicon->tags),
        teacher_(lesson, &learner_),
        dice_(lesson.seed) {
    for (unsigned tag = 0; tag < tags_; ++tag)
      transitions_.push_back(learner_.row_for(key_of(kTransitionKind, tag)));
  }

  void train(Model& model) {
    const std::size_t epochs = lesson_->epochs(10);
    Progress progress{"training", "words", 0, epochs * count_words(lesson_->sentences)};
    for_each_epoch(lesson_->sentences.size(), epochs, dice_, *lesson_->context,
                   [&](std::size_t sentence, float rate) {
                     score(teacher_.draw(sentence, dice_), lesson_->tags[sentence]);
                     update(lesson_->tags[sentence], rate);
                     progress.done += lesson_->tags[sentence].size();
                     if (sentence % 64 == 0) base::report_progress(*lesson_->context, progress);
                   });
    // The teacher made the words' rows first.
    model.word_weights = learner_.pack(16, {0, transitions_[0]});
    model.pair_weights = learner_.pack(17, {transitions_[0], UINT32_MAX});
  }

 private:
  struct Token {
    /// The rows that were not dropped, with their learning rates.
    std::vector<std::pair<std::uint32_t, float>> rows;
    std::vector<std::uint32_t> missing_pairs;
    Scores odds;
    /// The share of each tag, given the words up to here.
    Scores forward;
  };

  void find_rows(const Shown* const* word, std::uint32_t style, bool is_first, Token& token) {
    token.rows.clear();
    token.missing_pairs.clear();
    for (int offset = -kReach; offset <= kReach; ++offset) {
      for (const std::uint32_t row : word[offset]->rows.at(offset + kReach)) {
        if (!dice_.chance(kDropout)) token.rows.emplace_back(row, kWordRates.at(std::abs(offset)));
      }
    }
    const auto add_pair = [&](std::uint32_t key) {
      if (dice_.chance(kDropout)) return;
      const std::optional<std::uint32_t> row = learner_.find(key);
      if (row) token.rows.emplace_back(*row, kPairRate);
      if (!row) token.missing_pairs.push_back(key);
    };
    for_each_pair_feature([&](int offset) -> const Traits& { return word[offset]->traits; }, style,
                          is_first, add_pair);
  }

  [[nodiscard]] Scores odds_of(const Scores& scores) const {
    const float highest = std::ranges::max(std::span(scores).first(tags_));
    Scores odds{};
    for (unsigned tag = 0; tag < tags_; ++tag)
      odds[tag] = std::exp(std::max(scores[tag] - highest, -25.0F));
    return odds;
  }

  void score(const std::vector<const Shown*>& words, std::span<const Tags> right) {
    std::string initials;
    for (std::size_t i = 0; i < right.size(); ++i) initials += words[kEdgeTokens + i]->initial;
    const std::uint32_t style = style_of(initials);
    for (unsigned from = 0; from < tags_; ++from) {
      for (unsigned to = 0; to < tags_; ++to)
        onward_[from][to] = backward_[to][from] =
            std::exp(learner_.weights(transitions_[from])[to]);
    }
    tokens_.resize(std::max(tokens_.size(), right.size()));
    for (std::size_t i = 0; i < right.size(); ++i) {
      Token& token = tokens_[i];
      find_rows(&words[kEdgeTokens + i], style, i == 0, token);
      Scores scores{};
      scores[right[i].upos] = -kMargin;
      for (const auto& [row, rate] : token.rows) learner_.add_weights(row, scores);
      token.odds = odds_of(scores);
      Scores reached{};
      if (i == 0) reached.fill(1);
      for (unsigned from = 0; i > 0 && from < tags_; ++from)
        add_multiple(tokens_[i - 1].forward[from], onward_[from], reached);
      token.forward = as_shares(times(reached, token.odds));
    }
  }

  void update_token(const Token& token, const Learner::Step& step, float rate) {
    if (!step.is_felt()) return;
    for (const auto& [row, own_rate] : token.rows) learner_.update(row, step, rate * own_rate);
    if (!step.repays_new_rows()) return;
    for (const std::uint32_t key : token.missing_pairs)
      learner_.update_feature(key, step, rate * kPairRate);
  }

  void update(std::span<const Tags> right, float rate) {
    std::array<Scores, kLanes> of_transitions{};
    Scores later;
    later.fill(1);
    for (std::size_t i = right.size(); i-- > 0;) {
      Scores gradient = as_shares(times(tokens_[i].forward, later));
      gradient[right[i].upos] -= 1;
      update_token(tokens_[i], Learner::Step(gradient), rate);
      if (i == 0) break;
      const Scores from_here = times(later, tokens_[i].odds);
      later = {};
      for (unsigned to = 0; to < tags_; ++to) add_multiple(from_here[to], backward_[to], later);
      const Scores& before = tokens_[i - 1].forward;
      const float total = sum_of(times(later, before));
      for (unsigned from = 0; from < tags_; ++from)
        add_multiple(before[from] / total, times(onward_[from], from_here), of_transitions[from]);
      of_transitions[right[i - 1].upos][right[i].upos] -= 1;
      later = as_shares(later);
    }
    for (unsigned from = 0; from < tags_; ++from)
      learner_.update(transitions_[from], Learner::Step(of_transitions[from]),
                      rate * kTransitionRate);
  }

  const Lesson* lesson_;
  std::size_t tags_;
  Learner learner_;
  Teacher teacher_;
  Dice dice_;
  std::vector<std::uint32_t> transitions_;
  /// The odds of a transition, by its first tag and by its second.
  std::array<Scores, kLanes> onward_{};
  std::array<Scores, kLanes> backward_{};
  std::vector<Token> tokens_;
};

}  // namespace

void learn_upos(const Lesson& lesson, Model& model) { UposTrainer(lesson).train(model); }

Weights learn_xpos(const Lesson& lesson, std::span<const std::vector<std::string>> names) {
  const Teacher teacher(lesson, nullptr);
  Learner learner;
  Dice dice(lesson.seed);
  Choice choice;
  for_each_epoch(
      lesson.sentences.size(), lesson.epochs(4), dice, *lesson.context,
      [&](std::size_t sentence, float rate) {
        const std::vector<const Shown*> words = teacher.draw(sentence, dice);
        const std::vector<Tags>& tags = lesson.tags[sentence];
        for (std::size_t i = 0; i < tags.size(); ++i) {
          choice.classes.resize(names[tags[i].upos].size());
          std::iota(choice.classes.begin(), choice.classes.end(), 0);
          choice.features.clear();
          for_each_xpos_feature(
              [&](int offset) -> const Traits& { return words[kEdgeTokens + i + offset]->traits; },
              [&](int offset) {
                return i + offset < tags.size() ? tags[i + offset].upos : kEdgeTag;
              },
              [&](std::uint32_t key) { choice.features.push_back(key); });
          learner.learn(
              choice, [&](std::size_t place) { return place == tags[i].xpos; }, rate * kXposRate);
        }
      });
  return learner.pack(16);
}

}  // namespace wordwarp::tagger
