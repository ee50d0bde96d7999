#include "stats/list_kinds.hpp"

#include "concord/options.hpp"

namespace wordwarp::stats {
namespace {

class Frequencies final : public ListMaker {
  [[nodiscard]] List make(const Index& index, const ListRequest& request,
                          const Context& context) const override {
    return List::frequencies(index, request.list, context);
  }
};

class Ngrams final : public ListMaker {
  void declare(Options& options, ListRequest& /*request*/) override {
    options.integer("--n", n_, 1, List::kLongestGram, "Words in a row");
  }
  [[nodiscard]] List make(const Index& index, const ListRequest& request,
                          const Context& context) const override {
    return List::ngrams(index, n_, request.list, context);
  }

  int n_ = 2;
};

class Collocates final : public ListMaker {
  void declare(Options& options, ListRequest& request) override {
    request.search.declare(options);
    concord::declare_span(options, request.search.query.span);
    options.choice("--expected", counts_hits_, {{"windows", false}, {"hits", true}},
                   "Whether R is the windows' tokens or, as in Sketch Engine, the hits");
  }
  void check(const ListRequest& request) const override { request.search.check(); }
  [[nodiscard]] List make(const Index& index, const ListRequest& request,
                          const Context& context) const override {
    const Query node = request.search.resolve(index, context);
    return List::collocates(index, node, {node.span, counts_hits_}, request.list, context);
  }

  bool counts_hits_ = false;
};

class Keywords final : public ListMaker {
  void declare(Options& options, ListRequest& request) override {
    options.texts("--reference", "PATH", request.reference_paths,
                  "A corpus, an index or a frequency list [all outside --where]");
    options.text("--reference-where", "FILTER", where_,
                 "Only some documents of the reference, or of this corpus");
  }
  void check(const ListRequest& /*request*/) const override {
    wordwarp::check(Query{.where = where_});
  }
  [[nodiscard]] List make(const Index& index, const ListRequest& request,
                          const Context& context) const override {
    Reference reference = request.reference;
    if (!where_.empty()) reference.where = where_;
    return List::keywords(index, reference, request.list, context);
  }

  std::string where_;
};

class Dispersion final : public ListMaker {
  void declare(Options& options, ListRequest& request) override {
    request.search.declare(options);
    options.integer("--parts", parts_.count, 1, INT32_MAX,
                    "So many of equal size [the documents, or 10 parts of one]");
    options.toggle("--by-part", parts_.are_listed, "List the hits in each part");
  }
  void check(const ListRequest& request) const override { request.search.check(parts_.are_listed); }
  [[nodiscard]] List make(const Index& index, const ListRequest& request,
                          const Context& context) const override {
    Search search = request.search;
    if (search.query.layer_name.empty()) search.query.layer_name = request.list.layer_name;
    std::optional<Query> query;
    if (search.is_given()) query = search.resolve(index, context);
    return List::dispersion(index, query, parts_, request.list, context);
  }

  Parts parts_;
};

}  // namespace

std::vector<ListEntry> list_entries() {
  return {
      {{"freq", "List the words by frequency",
        "  gpu_concord freq --corpus novels/ --stop-list stop.txt --output words.csv\n"
        "  gpu_concord freq --corpus news.conllu --layer lemma --where 'year >= 2000'\n"},
       std::make_shared<Frequencies>()},
      {{"ngrams", "List runs of words by frequency",
        "  gpu_concord ngrams --corpus novels/ --n 3 --min-count 5\n"
        "  gpu_concord ngrams --corpus news.conllu --n 4 --layer pos --limit 20\n"},
       std::make_shared<Ngrams>()},
      {{"collocates", "List the words that go with a word, by logDice and other measures",
        "  gpu_concord collocates --corpus novels/ --word heart --span L3-R3\n"
        "  gpu_concord collocates --corpus news.conllu --query '[lemma=\"take\"]' \\\n"
        "      --span R1-R2 --layer lemma --min-count 5 --sort mi\n"},
       std::make_shared<Collocates>()},
      {{"keywords", "List the words that are more frequent than in a reference",
        "  gpu_concord keywords --corpus oliver.txt --reference novels/\n"
        "  gpu_concord keywords --corpus debates.vrt --where 'party = \"SPD\"' --sort log_ratio\n"},
       std::make_shared<Keywords>()},
      {{"dispersion", "Say how evenly a word, or every word, is spread",
        "  gpu_concord dispersion --corpus novels/ --word moor\n"
        "  gpu_concord dispersion --corpus novels/ --word moor --by-part\n"
        "  gpu_concord dispersion --corpus wiki.txt --parts 100 --min-count 50 --sort dp\n"},
       std::make_shared<Dispersion>()}};
}

}  // namespace wordwarp::stats
