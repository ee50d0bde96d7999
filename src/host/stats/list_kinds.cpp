#include "stats/list_kinds.hpp"

#include "wordwarp/error.hpp"

namespace wordwarp::stats {
namespace {

void declare_words(Options& options, Search& search) {
  search.declare(options);
  options.text("--search-layer", "NAME", search.query.layer_name,
               "Where --word and --near look, such as lemma");
}

void declare_search(Options& options, Search& search) {
  declare_words(options, search);
  search.declare_company(options);
}

/// For a list that may do without a search.
void check_search(const Search& search) {
  search.check(!search.with.empty() || !search.query.without.empty());
}

/// For a list whose layer is also where its words are looked for.
std::optional<Query> query_if_given(const Index& index, const ListRequest& request,
                                    const Context& context) {
  Search search = request.search;
  if (search.query.layer_name.empty()) search.query.layer_name = request.list.layer_name;
  return search.is_given() ? std::optional(search.resolve(index, context)) : std::nullopt;
}

class Frequencies final : public ListMaker {
  void declare(Options& options, ListRequest& request) override {
    declare_search(options, request.search);
    options.custom(
        "--label", "NAME,...",
        [this](const std::string& typed) { labels_ = split_at_commas(typed); },
        "Count these labels of --query [its target, or the whole hit]");
  }
  void check(const ListRequest& request) const override {
    check_search(request.search);
    if (!labels_.empty()) request.search.check();
  }
  [[nodiscard]] List make(const Index& index, const ListRequest& request,
                          const Context& context) const override {
    if (!request.search.is_given()) return List::frequencies(index, request.list, context);
    return List::matches(index, request.search.resolve(index, context), labels_, request.list,
                         context);
  }

  std::vector<std::string> labels_;
};

class Ngrams final : public ListMaker {
  void declare(Options& options, ListRequest& request) override {
    options.integer("--n", n_, 1, List::kLongestGram, "Words in a row");
    declare_words(options, request.search);
  }
  void check(const ListRequest& request) const override { request.search.check(false); }
  [[nodiscard]] List make(const Index& index, const ListRequest& request,
                          const Context& context) const override {
    if (!request.search.is_given()) return List::ngrams(index, n_, request.list, context);
    return List::ngrams_holding(index, n_, request.search.resolve(index, context), request.list,
                                context);
  }

  int n_ = 2;
};

class Collocates final : public ListMaker {
  void declare(Options& options, ListRequest& request) override {
    declare_search(options, request.search);
    options.choice("--expected", counts_hits_, {{"windows", false}, {"hits", true}},
                   "Whether R is the windows' tokens or, as in Sketch Engine, the hits");
  }
  void check(const ListRequest& request) const override { request.search.check(); }
  void note_unused(const ListRequest& request, const Context& context) const override {
    request.search.note_unused(context, true);
  }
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
    options.integer("--n", key_.n, 1, List::kLongestGram, "Words in a row");
    options.real("--significance", key_.significance, "Keep the rows whose p is no greater");
  }
  void check(const ListRequest& /*request*/) const override {
    wordwarp::check(Query{.where = where_});
  }
  [[nodiscard]] List make(const Index& index, const ListRequest& request,
                          const Context& context) const override {
    Reference reference = request.reference;
    if (!where_.empty()) reference.where = where_;
    return List::keywords_of(index, reference, key_, request.list, context);
  }

  std::string where_;
  KeywordOptions key_;
};

class Dispersion final : public ListMaker {
  void declare(Options& options, ListRequest& request) override {
    declare_search(options, request.search);
    options.integer("--parts", parts_.count, 1, INT32_MAX,
                    "So many of equal size [the documents, or 10 parts of one]");
    options.toggle("--by-part", parts_.are_listed, "List the hits in each part");
  }
  void check(const ListRequest& request) const override {
    check_search(request.search);
    request.search.check(parts_.are_listed);
  }
  [[nodiscard]] List make(const Index& index, const ListRequest& request,
                          const Context& context) const override {
    return List::dispersion(index, query_if_given(index, request, context), parts_, request.list,
                            context);
  }

  Parts parts_;
};

class Documents final : public ListMaker {
  void declare(Options& options, ListRequest& request) override {
    declare_search(options, request.search);
    options.section("List");
    options.text("--sort", "COLUMN", request.list.sort, "[count, or with no search number]");
  }
  [[nodiscard]] bool lists_words() const override { return false; }
  void check(const ListRequest& request) const override { check_search(request.search); }
  [[nodiscard]] List make(const Index& index, const ListRequest& request,
                          const Context& context) const override {
    return List::documents(index, query_if_given(index, request, context), request.list, context);
  }
};

class Trends final : public ListMaker {
  void declare(Options& options, ListRequest& request) override {
    Query& shared = request.search.query;
    options.section("Search");
    options.texts("-w,--word", "TEXT", words_, "Words or phrases, each with a line of its own");
    options.texts("--query", "CQL", queries_, "The same in CQL");
    options.text("--by", "FIELD", by_, "Such as genre, u_who, year:10 or date:month");
    options.toggle("--ignore-accents", shared.ignore_accents, "Find ação by acao");
    options.choice("--match", shared.longest_match, {{"shortest", false}, {"longest", true}},
                   "Of a query's matches from one start");
    request.search.declare_company(options);
  }
  [[nodiscard]] bool lists_words() const override { return false; }
  void check(const ListRequest& request) const override {
    if (words_.empty() && queries_.empty())
      throw UsageError("say what to count with --word or --query");
    for (const Search& search : searches(request)) search.check();
  }
  void note_unused(const ListRequest& request, const Context& context) const override {
    if (const std::vector<Search> all = searches(request); !all.empty())
      all[0].note_unused(context);
  }
  [[nodiscard]] List make(const Index& index, const ListRequest& request,
                          const Context& context) const override {
    std::vector<Query> queries;
    for (const Search& search : searches(request))
      queries.push_back(search.resolve(index, context));
    return List::trend(index, queries, by_, request.list, context);
  }

  [[nodiscard]] std::vector<Search> searches(const ListRequest& request) const {
    Search shared = request.search;
    shared.query.case_sensitive = request.list.case_sensitive;
    shared.query.layer_name = request.list.layer_name;
    std::vector<Search> all;
    for (const std::string& words : words_) all.emplace_back(shared).query.words = words;
    for (const std::string& cql : queries_) all.emplace_back(shared).query.cql = cql;
    return all;
  }

  std::vector<std::string> words_;
  std::vector<std::string> queries_;
  std::string by_;
};

class Sketch final : public ListMaker {
  void declare(Options& options, ListRequest& /*request*/) override {
    options.section("Search");
    options.texts("-w,--word", "LEMMA", sketch_.lemmas, "A second one gives their differences");
    options.text("--pos", "UPOS", sketch_.pos, "Only its uses with this tag, such as NOUN");
    options.text("--grammar", "FILE", sketch_.grammar_file,
                 "Relations as CQL [the corpus's dependencies, or our own]");
  }
  void check(const ListRequest& /*request*/) const override {
    if (sketch_.lemmas.empty()) throw UsageError("name a lemma with --word");
  }
  [[nodiscard]] List make(const Index& index, const ListRequest& request,
                          const Context& context) const override {
    return List::sketch(index, sketch_, request.list, context);
  }

  SketchOptions sketch_;
};

}  // namespace

std::vector<ListEntry> list_entries() {
  return {
      {{"freq", "List the words, or what a search matches, by frequency",
        "  gpu_concord freq --corpus novels/ --stop-list stop.txt --output words.csv\n"
        "  gpu_concord freq --corpus news.conllu --layer lemma --where 'year >= 2000'\n"
        "  gpu_concord freq --corpus news.conllu --query '\"very\" @[pos=\"ADJ\"]' --layer "
        "lemma\n"},
       std::make_shared<Frequencies>()},
      {{"ngrams", "List runs of words by frequency",
        "  gpu_concord ngrams --corpus novels/ --n 3 --min-count 5\n"
        "  gpu_concord ngrams --corpus novels/ --n 4 --word eyes --within s --min-documents 3\n"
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
       std::make_shared<Dispersion>()},
      {{"trend", "Give the rates of words or queries by year, genre, speaker or any other field",
        "  gpu_concord trend --corpus novels/ --metadata-from-names '{author}_{title}_{year}' \\\n"
        "      --word shall --word must --by year:10 --output modals.svg\n"
        "  gpu_concord trend --corpus debates/ --query '[lemma=\"we\"]' --by u_who\n"},
       std::make_shared<Trends>()},
      {{"sketch", "List a lemma's collocates by grammatical relation",
        "  gpu_concord sketch --corpus novels/ --tagger english --word heart --pos NOUN\n"
        "  gpu_concord sketch --corpus news.conllu --word big --word large --limit 10\n",
        10},
       std::make_shared<Sketch>()},
      {{"documents", "List the documents, with their sizes and their hits",
        "  gpu_concord documents --corpus novels/ --word moor --sort per_million\n"},
       std::make_shared<Documents>()}};
}

}  // namespace wordwarp::stats
