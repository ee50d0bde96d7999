#include "gpu_concord/commands.hpp"
#include "gpu_concord/list_command.hpp"
#include "gpu_concord/query_flags.hpp"

namespace wordwarp::cli {
namespace {

class Freq final : public ListCommand {
  Counter prepare(const Index& index, const Source& /*source*/, const Context& context) override {
    return [&](const ListOptions& options) { return List::frequencies(index, options, context); };
  }
};

class Ngrams final : public ListCommand {
  void declare_own(Flags& flags) override {
    flags.integer("--n", n_, 1, List::kLongestGram, "Words in a row");
  }
  [[nodiscard]] bool runs_on_gpu() const override { return true; }
  Counter prepare(const Index& index, const Source& /*source*/, const Context& context) override {
    return [&](const ListOptions& options) { return List::ngrams(index, n_, options, context); };
  }

  int n_ = 2;
};

class Collocates final : public ListCommand {
  void declare_own(Flags& flags) override {
    node_.declare(flags);
    declare_span_flag(flags, around_.span);
    flags.choice("--expected", around_.counts_hits, {{"windows", false}, {"hits", true}},
                 "Whether R is the windows' tokens or, as in Sketch Engine, the hits");
  }
  [[nodiscard]] std::vector<std::string> check() const override {
    node_.check(true);
    return node_.with_inputs({});
  }
  [[nodiscard]] bool runs_on_gpu() const override { return true; }
  [[nodiscard]] const Query* query() const override { return &node_.query; }
  Counter prepare(const Index& index, const Source& /*source*/, const Context& context) override {
    return [&, node = node_.resolve(index, node_.load_vectors(context), context)](
               const ListOptions& options) {
      return List::collocates(index, node, around_, options, context);
    };
  }

  QueryFlags node_;
  CollocateOptions around_;
};

class Keywords final : public ListCommand {
  void declare_own(Flags& flags) override {
    flags.texts("--reference", "PATH", paths_,
                "A corpus, an index or a frequency list [all outside --where]");
    flags.text("--reference-where", "FILTER", where_,
               "Only some documents of the reference, or of this corpus");
  }
  [[nodiscard]] std::vector<std::string> check() const override {
    wordwarp::check(Query{.where = where_});
    return paths_;
  }
  Counter prepare(const Index& index, const Source& source, const Context& context) override {
    Reference reference = source.open_reference(paths_, index, context);
    reference.where = where_;
    return [&, reference](const ListOptions& options) {
      return List::keywords(index, reference, options, context);
    };
  }

  std::vector<std::string> paths_;
  std::string where_;
};

class Dispersion final : public ListCommand {
  void declare_own(Flags& flags) override {
    query_.declare(flags);
    flags.integer("--parts", parts_.count, 2, 1'000'000,
                  "So many of equal size [the documents, or 10 parts of one]");
    flags.toggle("--by-part", parts_.are_listed, "List the hits in each part");
  }
  [[nodiscard]] std::vector<std::string> check() const override {
    query_.check(parts_.are_listed);
    return query_.with_inputs({});
  }
  [[nodiscard]] const Query* query() const override { return &query_.query; }
  Counter prepare(const Index& index, const Source& /*source*/, const Context& context) override {
    return [&](const ListOptions& options) {
      query_.query.layer_name = options.layer_name;
      std::optional<Query> query;
      if (query_.is_given()) query = query_.resolve(index, query_.load_vectors(context), context);
      return List::dispersion(index, query, parts_, options, context);
    };
  }

  QueryFlags query_;
  Parts parts_;
};

}  // namespace

CommandEntry freq_command() {
  return {"freq", "List the words by frequency",
          "  gpu_concord freq --corpus novels/ --stop-list stop.txt --output words.csv\n"
          "  gpu_concord freq --corpus news.conllu --layer lemma --where 'year >= 2000'\n",
          make_command<Freq>};
}

CommandEntry ngrams_command() {
  return {"ngrams", "List runs of words by frequency",
          "  gpu_concord ngrams --corpus novels/ --n 3 --min-count 5\n"
          "  gpu_concord ngrams --corpus news.conllu --n 4 --layer pos --limit 20\n",
          make_command<Ngrams>};
}

CommandEntry collocates_command() {
  return {
      "collocates", "List the words that go with a word, by logDice and other measures",
      "  gpu_concord collocates --corpus novels/ --word heart --span L3-R3\n"
      "  gpu_concord collocates --corpus news.conllu --query '[lemma=\"take\"]' --span R1-R2 \\\n"
      "      --layer lemma --min-count 5 --sort mi\n",
      make_command<Collocates>};
}

CommandEntry keywords_command() {
  return {
      "keywords", "List the words that are more frequent than in a reference",
      "  gpu_concord keywords --corpus oliver.txt --reference novels/\n"
      "  gpu_concord keywords --corpus debates.vrt --where 'party = \"SPD\"' --sort log_ratio\n",
      make_command<Keywords>};
}

CommandEntry dispersion_command() {
  return {"dispersion", "Say how evenly a word, or every word, is spread",
          "  gpu_concord dispersion --corpus novels/ --word moor\n"
          "  gpu_concord dispersion --corpus novels/ --word moor --by-part\n"
          "  gpu_concord dispersion --corpus wiki.txt --parts 100 --min-count 50 --sort dp\n",
          make_command<Dispersion>};
}

}  // namespace wordwarp::cli
