#include "tagger/training/training.hpp"

#include <fmt/format.h>

#include <map>

#include "base/parallel.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/neighbours.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::tagger {
namespace {

using NameCounts = std::map<std::string, std::size_t>;

std::vector<std::string> by_frequency(const NameCounts& counts) {
  std::vector<std::string> names;
  for (const auto& [name, count] : counts) names.push_back(name);
  std::ranges::stable_sort(names, std::greater(),
                           [&](const std::string& name) { return counts.at(name); });
  return names;
}

void name_tags(std::span<const Sentence> sentences, const Context& context, Model& model) {
  NameCounts upos;
  std::map<std::string, NameCounts> xpos;
  for (const Sentence& sentence : sentences) {
    for (const Word& word : sentence.words) {
      ++upos[word.upos];
      ++xpos[word.upos][word.xpos];
    }
  }
  model.upos_names = by_frequency(upos);
  if (upos.size() > kMostTags) {
    throw InputError(fmt::format(
        "the treebank has {} kinds of UPOS, such as \"{}\", and the limit is {}; column 4 should "
        "hold the 17 of Universal Dependencies, and column 5 any others",
        upos.size(), model.upos_names.back(), kMostTags));
  }
  std::size_t left_out = 0;
  for (const std::string& name : model.upos_names) {
    std::vector<std::string>& names = model.xpos_names.emplace_back(by_frequency(xpos[name]));
    for (; names.size() > kMostXposClasses; names.pop_back()) left_out += xpos[name][names.back()];
  }
  if (left_out == 0) return;
  tell(context, Severity::kNote,
       fmt::format(
           "the XPOS of {} will never be given, as it is not among the {} commonest of its UPOS",
           count_of(left_out, "word"), kMostXposClasses));
}

std::vector<Tags> number_tags(const Sentence& sentence, const Model& model) {
  const auto place_of = [](const std::vector<std::string>& names, const std::string& name) {
    return static_cast<std::uint8_t>(std::ranges::find(names, name) - names.begin());
  };
  std::vector<Tags> tags;
  for (const Word& word : sentence.words) {
    const std::uint8_t upos = place_of(model.upos_names, word.upos);
    tags.push_back({upos, place_of(model.xpos_names[upos], word.xpos)});
  }
  return tags;
}

/// By a word's UPOS and XPOS.
using TagCounts = std::map<std::pair<std::uint8_t, std::uint8_t>, std::size_t>;

/// The commonest tags, if the word is common and has no other XPOS with that UPOS.
Tags sure_tags_of(const TagCounts& counts) {
  constexpr std::size_t kLeastUses = 10;
  const auto [tags, uses] = *std::ranges::max_element(counts, {}, &TagCounts::value_type::second);
  const auto with_that_upos =
      std::ranges::count(counts, tags.first, [](const auto& own) { return own.first.first; });
  return uses >= kLeastUses && with_that_upos == 1 && tags.second < kMostXposClasses
             ? Tags{tags.first, tags.second}
             : Tags{kEdgeTag, 0};
}

void count_tags(const Lesson& lesson, Lexicon& lexicon) {
  std::map<std::string, TagCounts> words;
  for (std::size_t i = 0; i < lesson.sentences.size(); ++i) {
    for (std::size_t k = 0; k < lesson.tags[i].size(); ++k) {
      const auto [upos, xpos] = lesson.tags[i][k];
      ++words[std::string(Spelling(lesson.sentences[i].words[k].form).folded())][{upos, xpos}];
    }
  }
  lexicon.counts.resize(words.size() * lexicon.tags);
  for (const auto& [word, counts] : words) {
    const std::size_t first = lexicon.words.intern(word) * lexicon.tags;
    for (const auto& [tags, uses] : counts) {
      std::uint16_t& count = lexicon.counts[first + tags.first];
      count = static_cast<std::uint16_t>(std::min<std::size_t>(count + uses, UINT16_MAX));
    }
    lexicon.sure_tags.push_back(sure_tags_of(counts));
  }
  lexicon.prepare();
}

/// Words with like vectors have like tags, so a cluster stands in for what the treebank lacks.
void cluster(const Vectors& vectors, const Lesson& lesson, Lexicon& lexicon) {
  const auto into = [&](std::size_t clusters) {
    return cluster_words(vectors,
                         {std::min(clusters, vectors.size()), 10, lesson.seed, {Backend::kCpu}},
                         *lesson.context);
  };
  const std::vector<std::uint32_t> coarse = into(100);
  const std::vector<std::uint32_t> fine = into(1000);
  for (std::size_t id = 0; id < vectors.size(); ++id) {
    const Spelling spelling(plain_form(printable(vectors.word(id))));
    if (lexicon.clustered_words.intern(spelling.folded()) == lexicon.clusters.size())
      lexicon.clusters.push_back(
          {static_cast<std::uint16_t>(coarse[id]), static_cast<std::uint16_t>(fine[id])});
  }
}

}  // namespace

std::shared_ptr<Model> learn_model(std::span<const Sentence> sentences, const Vectors* vectors,
                                   std::uint64_t seed, const Context& context) {
  auto model = std::make_shared<Model>();
  name_tags(sentences, context, *model);
  Lesson lesson{sentences, {}, &model->lexicon, seed, &context};
  for (const Sentence& sentence : sentences) lesson.tags.push_back(number_tags(sentence, *model));
  model->lexicon.tags = model->upos_names.size();
  count_tags(lesson, model->lexicon);
  if (vectors != nullptr) cluster(*vectors, lesson, model->lexicon);
  const std::vector<std::function<void()>> parts{
      [&] { learn_upos(lesson, *model); },
      [&] { model->xpos_weights = learn_xpos(lesson, model->xpos_names); },
      [&] { learn_lemmas(lesson, model->lemmas); }, [&] { learn_cutting(lesson, *model); }};
  base::parallel_for(parts.size(), thread_count(context),
                     [&](std::size_t part, unsigned) { parts[part](); });
  model->prepare();
  return model;
}

}  // namespace wordwarp::tagger
