#include "gpu_concord/query_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/context.hpp"
#include "text/option_names.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::cli {
namespace {

Layer layer_for_vectors(const std::string& name) {
  for (const auto& [each, layer] : text::layer_names()) {
    if (name.empty() || each == text::to_lower(text::printable(name))) return layer;
  }
  throw UsageError("--near looks among the words, the lemmas or pos, which vectors are trained on");
}

}  // namespace

void QueryFlags::declare(Flags& flags) {
  flags.section("Search");
  flags.text("-w,--word", "TEXT", query.words, "A word or a phrase; * is any letters and ? is one");
  flags.toggle("--case-sensitive", query.case_sensitive, "Tell The from the, as CQL always does");
  flags.toggle("--ignore-accents", query.ignore_accents, "Find ação by acao");
  flags.text("--query", "CQL", query.cql, R"(Such as '"the" []{1,3} [lemma="be"] within s')");
  flags.choice("--match", query.longest_match, {{"shortest", false}, {"longest", true}},
               "Of a query's matches from one start");
  flags.text("--near", "WORD", near, "That word and its nearest neighbours in --vectors");
  flags.integer("--neighbours", neighbours, 0, 1000, "For --near");
  flags.text("--vectors", "FILE", vectors, "Of word2vec, GloVe or fastText");
}

void QueryFlags::check(bool is_required) const {
  if (is_required && !is_given())
    throw UsageError("say what to find with --word, --query or --near; see `gpu_concord --help`");
  if (std::ranges::count(std::array{query.words.empty(), query.cql.empty(), near.empty()}, false) >
      1)
    throw UsageError("give only one of --word, --query and --near");
  if (!near.empty() && vectors.empty())
    throw UsageError("--near needs --vectors, which gpu_w2v makes");
  if (!query.cql.empty() && query.ignore_accents)
    throw UsageError(R"(in CQL, ignore accents with %d, as in "acao"%d)");
  wordwarp::check(query);
}

std::vector<std::string> QueryFlags::with_inputs(std::vector<std::string> others) const {
  if (!vectors.empty()) others.push_back(vectors);
  return others;
}

std::optional<Vectors> QueryFlags::load_vectors(const Context& context) const {
  return vectors.empty() ? std::nullopt : std::optional(Vectors::load(vectors, {}, context));
}

Query QueryFlags::resolve(const Index& index, const std::optional<Vectors>& loaded,
                          const Context& context) const {
  if (near.empty() || !loaded) return query;
  const Layer layer = layer_for_vectors(query.layer_name);
  const std::vector<std::string> words = near_words(index, *loaded, near, neighbours, layer);
  base::tell(context, Severity::kNote, fmt::format("searching for {}", fmt::join(words, ", ")));
  Query resolved = query;
  resolved.cql = cql_for_any(words, layer);
  return resolved;
}

void declare_any_layer_flag(Flags& flags, std::string& name, const std::string& help) {
  name = "word";
  flags.text("--layer", "NAME", name, help + ": lemma, pos, or any that `info` lists [word]");
  flags.suggest("--layer", {"word", "lemma", "pos"});
}

void declare_where_flag(Flags& flags, std::string& where) {
  flags.text("--where", "FILTER", where,
             R"(Only some documents or regions, such as 'year >= 1900 & u_who = "A"')");
}

void declare_span_flag(Flags& flags, Span& span) {
  flags.custom(
      "--span", "L3-R3", [&](const std::string& typed) { span = Span::parse(typed); },
      "The words around a hit [L3-R3]");
}

}  // namespace wordwarp::cli
