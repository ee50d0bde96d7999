// Learns where tokens end, which of them are contractions, and the lemmas.

#include <map>

#include "tagger/model/cutter.hpp"
#include "tagger/training/learner.hpp"
#include "tagger/training/training.hpp"
#include "text/unicode.hpp"

namespace wordwarp::tagger {
namespace {

constexpr float kRate = 0.5F;

/// How often each of some texts was seen.
using Votes = std::map<std::string, std::size_t>;

const std::string& winner(const Votes& votes) {
  return std::ranges::max_element(votes, {}, &Votes::value_type::second)->first;
}

class RewriterTrainer {
 public:
  void add(const TaggedForm& word, const std::string& result) {
    ++examples_[{std::string(word.form), word.upos, word.xpos}][result];
    for (const auto entry : {Rewriter::kWithUpos, Rewriter::kInLowerCase})
      ++votes_[Rewriter::key_for(word, entry)][result];
  }

  void train(const Lesson& lesson, Rewriter& rewriter) {
    fill_dictionary(rewriter);
    choose_edits(rewriter);
    rewriter.prepare();
    std::vector<const Examples::value_type*> all;
    for (const auto& example : examples_) all.push_back(&example);
    Learner learner;
    Dice dice(lesson.seed);
    std::vector<std::string> results;
    for_each_epoch(
        all.size(), lesson.epochs(8), dice, *lesson.context, [&](std::size_t number, float rate) {
          const std::string& right = winner(all[number]->second);
          const TaggedForm word = form_of(all[number]->first);
          const std::string lower = text::to_lower(word.form);
          Choice choice = rewriter.choice_for(word, lower);
          results.clear();
          for (const std::uint32_t edit : choice.classes) {
            results.push_back(rewriter.edits[edit].apply(word.form, lower));
            choice.own_features.push_back(rewriter.feature_of(word, results.back(), right));
          }
          learner.learn(
              choice, [&](std::size_t place) { return results[place] == right; }, rate * kRate);
        });
    rewriter.weights = learner.pack(15);
  }

 private:
  using Key = std::tuple<std::string, std::uint8_t, std::uint8_t>;
  using Examples = std::map<Key, Votes>;

  static TaggedForm form_of(const Key& key) {
    return {std::get<0>(key), std::get<1>(key), std::get<2>(key)};
  }

  void fill_dictionary(Rewriter& rewriter) const {
    const auto enter = [&](const std::string& key, const Votes& votes) {
      rewriter.keys.intern(key);
      rewriter.results_of_keys.push_back(winner(votes));
    };
    for (const auto& [key, votes] : votes_) enter(key, votes);
    for (const auto& [key, votes] : examples_) {
      const Votes& of_upos = votes_.at(Rewriter::key_for(form_of(key), Rewriter::kWithUpos));
      if (winner(votes) != winner(of_upos))
        enter(Rewriter::key_for(form_of(key), Rewriter::kWithXpos), votes);
    }
  }

  void choose_edits(Rewriter& rewriter) const {
    constexpr std::size_t kMostEdits = 3000;
    std::map<std::string, std::pair<std::size_t, Edit>> counts;
    std::string last;
    for (const auto& [key, votes] : examples_) {
      const std::optional<Edit> edit = Edit::between(std::get<0>(key), winner(votes));
      if (!edit) continue;
      auto& [forms, own] = counts[edit->stored()];
      if (forms == 0) own = *edit;
      own.tags |= 1U << std::get<1>(key);
      const std::string both = std::get<0>(key) + '\n' + winner(votes);
      forms += std::exchange(last, both) == both ? 0 : 1;
    }
    std::vector<std::pair<std::size_t, Edit>> kept;
    for (const auto& [stored, counted] : counts) {
      if (counted.first > 1) kept.push_back(counted);
    }
    std::ranges::stable_sort(kept, std::greater(), &std::pair<std::size_t, Edit>::first);
    for (const auto& [forms, edit] : std::span(kept).first(std::min(kept.size(), kMostEdits)))
      rewriter.edits.push_back(edit);
  }

  Examples examples_;
  std::map<std::string, Votes> votes_;
};

/// A run of a treebank's text.
struct Run {
  std::string_view text;
  Following following;
  /// Where its later tokens start.
  std::vector<std::uint32_t> cuts;
};

/// Whether the cutter could ever part the two tokens of a run.
bool can_be_cut(std::string_view run, std::uint32_t offset, Cutter& cutter) {
  cutter.take(run, Following::kAnything);
  for (std::size_t place = 1; place < cutter.spelling().size(); ++place) {
    if (cutter.spelling().offset(place) == offset)
      return cutter.rule_at(place) != Cutter::Rule::kNever;
  }
  return false;
}

/// Tokens that meet between two letters count as a contraction, as "do" and "n't" do in some
/// treebanks. A token that holds a space is passed over.
Run teach_run(std::string_view text, std::span<const Word> words, Cutter& cutter,
              RewriterTrainer& contractions) {
  const std::uint32_t begin = words[0].written.begin;
  Run run{text::Token{begin, words.back().written.end}.in(text)};
  std::uint32_t start = begin;
  std::string joined;
  for (std::size_t i = 0; i < words.size(); ++i) {
    joined += text::to_lower(words[i].form);
    const std::uint32_t end = words[i].written.end;
    const bool is_last = i + 1 == words.size();
    if (!is_last &&
        (words[i + 1].written.end == end || !can_be_cut(run.text, end - begin, cutter))) {
      joined += kWordBreak;
      continue;
    }
    if (!is_last) run.cuts.push_back(end - begin);
    const std::string form =
        text::to_lower(plain_form(text::Token{std::exchange(start, end), end}.in(text)));
    if (std::ranges::none_of(form,
                             [](char byte) { return static_cast<unsigned char>(byte) <= ' '; }))
      contractions.add({form}, joined);
    joined.clear();
  }
  return run;
}

std::vector<Run> find_runs(const Lesson& lesson, Cutter& cutter, RewriterTrainer& contractions) {
  std::vector<Run> runs;
  for (std::size_t number = 0; number < lesson.sentences.size(); ++number) {
    const auto& [text, words] = lesson.sentences[number];
    // Every other sentence ends its paragraph, so that both kinds of end are learnt.
    const bool ends_paragraph = number % 2 == 0 || number + 1 == lesson.sentences.size();
    const std::string_view next =
        ends_paragraph ? std::string_view() : lesson.sentences[number + 1].text;
    for (std::size_t first = 0, end = 1; first < words.size(); ++end) {
      if (end < words.size() && words[end].written.begin == words[end - 1].written.end) continue;
      Run run = teach_run(text, std::span(words).subspan(first, end - first), cutter, contractions);
      run.following = what_follows(
          run.text,
          end < words.size() ? std::string_view(text).substr(words[end].written.begin) : next);
      if (!std::ranges::all_of(run.text, text::is_ascii_letter)) runs.push_back(std::move(run));
      first = end;
    }
  }
  return runs;
}

std::vector<std::uint32_t> find_sure_cuts(std::span<const Run> runs, Cutter& cutter) {
  // How often there is no cut, and how often there is one.
  std::map<std::uint32_t, std::array<std::size_t, 2>> counts;
  for (const Run& run : runs) {
    cutter.take(run.text, run.following);
    for (std::size_t place = 1; place < cutter.spelling().size(); ++place) {
      if (cutter.rule_at(place) == Cutter::Rule::kLearnt)
        ++counts[cutter.surroundings(place)]
                [std::ranges::binary_search(run.cuts, cutter.spelling().offset(place)) ? 1 : 0];
    }
  }
  std::vector<std::uint32_t> sure;
  for (const auto& [key, own] : counts) {
    if (own[1] >= 20 + (1000 * own[0])) sure.push_back(key);
  }
  return sure;
}

}  // namespace

void learn_cutting(const Lesson& lesson, Model& model) {
  Cutter cutter(*lesson.lexicon);
  RewriterTrainer trainer;
  const std::vector<Run> runs = find_runs(lesson, cutter, trainer);
  trainer.train(lesson, model.contractions);
  model.sure_cuts = find_sure_cuts(runs, cutter);
  Learner learner;
  Dice dice(lesson.seed);
  for_each_epoch(
      runs.size(), lesson.epochs(10), dice, *lesson.context, [&](std::size_t number, float rate) {
        const Run& run = runs[number];
        cutter.take(run.text, run.following);
        for (std::size_t place = 1, start = 0; place < cutter.spelling().size(); ++place) {
          const bool is_cut = std::ranges::binary_search(run.cuts, cutter.spelling().offset(place));
          if (cutter.rule_at(place) == Cutter::Rule::kLearnt) {
            Choice choice = cutter.choice_at(place, start);
            std::erase_if(choice.features, [&](std::uint32_t) { return dice.chance(0.2F); });
            learner.learn(
                choice, [&](std::size_t own) { return (own == Cutter::kCuts) == is_cut; },
                rate * kRate);
          }
          if (is_cut) start = place;
        }
      });
  model.cut_weights = learner.pack(14);
}

void learn_lemmas(const Lesson& lesson, Rewriter& lemmas) {
  RewriterTrainer trainer;
  for (std::size_t i = 0; i < lesson.sentences.size(); ++i) {
    for (std::size_t k = 0; k < lesson.tags[i].size(); ++k) {
      const Word& word = lesson.sentences[i].words[k];
      if (!word.lemma.empty())
        trainer.add({word.form, lesson.tags[i][k].upos, lesson.tags[i][k].xpos}, word.lemma);
    }
  }
  trainer.train(lesson, lemmas);
}

}  // namespace wordwarp::tagger
