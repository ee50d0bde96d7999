#include "support/annotated.hpp"

#include <fmt/core.h>

#include "concord/indexing/build_index.hpp"

namespace wordwarp::test {
namespace {

reference::WordTest random_test(Dice& dice, int depth) {
  const std::size_t kind = depth == 0 ? 0 : dice.among({0, 1, 2, 3});
  if (kind == 0) {
    const std::size_t layer = dice.among({0, 1, 2});
    const char* pattern = layer == 2 ? dice.among({"N.*", "DET", "[^N]+", "noun"})
                                     : dice.among({"the", "go", "th.*", "The", "école", "ecole",
                                                   "\\.", "a|go(es)?", "\\w{5}", "none"});
    return reference::has_value(layer, pattern, dice.among({"", "c", "d", "cd"}));
  }
  const reference::WordTest first = random_test(dice, depth - 1);
  if (kind == 3) return reference::opposite(first);
  return (kind == 1 ? reference::either : reference::both)(first, random_test(dice, depth - 1));
}

std::string write_documents(const reference::AnnotatedCorpus& corpus, std::size_t first,
                            std::size_t end, Dice& dice) {
  std::string conllu;
  std::string vertical = "<!-- #vrt positional-attributes: word pos lemma -->\n";
  for (std::size_t number = first; number < end; ++number) {
    const auto& [year, words] = corpus[number];
    conllu += fmt::format("\n# newdoc id = {}\n# meta::year = {}", number + 1, year);
    vertical += fmt::format("<text id=\"{}\" year=\"{}\">\n<s>\n", number + 1, year);
    int id = 0;
    for (const auto& [layers, starts_sentence] : words) {
      if (starts_sentence && id > 0) vertical += "</s>\n<s>\n";
      id = starts_sentence ? 1 : id + 1;
      conllu += fmt::format("{}{}\t{}\t{}\t{}\t_\t_\t_\t_\t_\t_\n", starts_sentence ? "\n" : "", id,
                            layers[0], layers[1], layers[2]);
      vertical += fmt::format("{}\t{}\t{}\n", layers[0], layers[2], layers[1]);
    }
    vertical += "</s>\n</text>\n";
  }
  return dice.below(2) == 0 ? conllu : vertical;
}

}  // namespace

reference::AnnotatedCorpus random_corpus(Dice& dice, std::size_t most_words) {
  using Layers = std::array<std::string, 3>;
  reference::AnnotatedCorpus corpus;
  for (const int year : {1902, 1900, 1903, 1904, 1901}) {
    std::vector<reference::Word>& words =
        corpus.emplace_back(reference::AnnotatedDocument{year}).words;
    for (std::size_t count = 1 + dice.among({dice.below(most_words), dice.below(3)}); count > 0;
         --count) {
      words.push_back({dice.among<Layers>({{"the", "the", "DET"},
                                           {"goes", "go", "VERB"},
                                           {"The", "the", "DET"},
                                           {"go", "go", "NOUN"},
                                           {".", ".", "PUNCT"},
                                           {"école", "école", "NOUN"},
                                           {"a", "a", "DET"},
                                           {"École", "École", "NAME"},
                                           {"there", "there", "ADV"},
                                           {"go", "go", "VERB"},
                                           {"Zoo", "zoo", "NOUN"}}),
                       words.empty() || dice.below(5) == 0});
    }
  }
  return corpus;
}

/// In one segment or in several, each of either format.
Index index_of(const reference::AnnotatedCorpus& corpus, const Folder& folder, Dice& dice) {
  const bool grows = dice.below(2) == 0;
  for (std::size_t first = 0, end = 0; first < corpus.size(); first = end) {
    end = grows ? first + 1 + dice.below(corpus.size() - first) : corpus.size();
    const std::array paths{folder.write("in", write_documents(corpus, first, end, dice))};
    const IndexOptions options{.memory_bytes = dice.among({0U, 1U << 30})};
    const Context context{.threads = dice.among({1U, 3U})};
    if (first > 0) {
      Index::append(paths, folder.path("index"), options, context);
      continue;
    }
    OutputFile file(folder.path("index"));
    concord::build_index(paths, file, options, context, {}, dice.among({1U, 50U, 9000U}));
    file.commit();
  }
  return Index::open(folder.path("index"));
}

reference::Pattern random_pattern(Dice& dice, int depth) {
  const std::size_t kind = depth == 0 ? 0 : dice.among({1, 0, 2, 3, 4, 5});
  if (kind == 0)
    return reference::token(dice.below(5) == 0
                                ? reference::WordTest{"", [](const auto&) { return true; }}
                                : random_test(dice, 2));
  const reference::Pattern first = random_pattern(dice, depth - 1);
  if (kind == 2) {
    using Bounds = std::tuple<std::size_t, std::size_t, const char*>;
    const auto [least, most, cql] = dice.among<Bounds>({{0, 1, "?"},
                                                        {1, SIZE_MAX, "+"},
                                                        {0, SIZE_MAX, "*"},
                                                        {1, 3, "{1,3}"},
                                                        {2, 2, "{2}"},
                                                        {2, SIZE_MAX, "{2,}"},
                                                        {0, 2, "{,2}"}});
    return reference::repeated(first, least, most, cql);
  }
  if (kind == 4) return reference::then(reference::sentence_edge(), first);
  if (kind == 5) return reference::then(first, reference::sentence_edge());
  return (kind == 1 ? reference::then : reference::choice)(first, random_pattern(dice, depth - 1));
}

}  // namespace wordwarp::test
