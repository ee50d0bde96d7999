#include "concord/options.hpp"

#include <filesystem>

#include "concord/index/layer_view.hpp"
#include "concord/lines/sort_spec.hpp"
#include "text/option_names.hpp"
#include "text/unicode.hpp"
#include "wordwarp/requests.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {

void concord::declare_layer(Options& options, const Layer& layer, std::string& name,
                            const std::string& help) {
  Option& option =
      options.text("--layer", "NAME", name, help + ": lemma, pos, or any that `info` lists [word]");
  option.choices = {"word", "lemma", "pos"};
  option.get = [&layer, &name] { return chosen_layer(layer, name); };
}

void concord::declare_where(Options& options, std::string& where) {
  options.text("--where", "FILTER", where,
               R"(Only some documents or regions, such as 'year >= 1900 & u_who = "A"')");
}

void concord::declare_within(Options& options, std::string& region) {
  options.text("--within", "REGION", region, "Let no hit, window or n-gram leave one, such as s");
}

void concord::declare_span(Options& options, Span& span) {
  options.custom(
      "--span", "L3-R3", [&span](const std::string& typed) { span = Span::parse(typed); },
      "The words around a hit [L3-R3]");
}

Names<LineFormat> line_format_names() {
  return {{"text", LineFormat::kText},   {"tsv", LineFormat::kTsv},   {"csv", LineFormat::kCsv},
          {"jsonl", LineFormat::kJsonl}, {"html", LineFormat::kHtml}, {"xlsx", LineFormat::kXlsx},
          {"svg", LineFormat::kSvg}};
}

std::optional<LineFormat> line_format_for(const std::string& path) {
  const std::string extension =
      text::to_lower(printable(std::filesystem::path(path).extension().string()));
  if (extension == ".txt") return LineFormat::kText;
  for (const auto& [name, format] : line_format_names()) {
    if (extension == "." + name) return format;
  }
  return std::nullopt;
}

Names<SortAlgorithm> sort_algorithm_names() {
  return {{"radix", SortAlgorithm::kRadix}, {"odd-even", SortAlgorithm::kOddEven}};
}

void declare_indexing(Options& options, IndexOptions& indexing) {
  options.section("Text");
  options.size("--memory", indexing.memory_bytes,
               "For indexing and counting, beside the dictionary [1G]");
  options.text("--metadata", "FILE", indexing.metadata,
               "A table with a row for each document [a folder's metadata.csv]");
  options.text("--metadata-from-names", "PATTERN", indexing.name_pattern,
               "Take fields from the files' names, as in '{author}_{title}_{year}'");
  declare_documents(options, indexing.text);
}

void declare_cache(Options& options, CacheOptions& cache) {
  options.section("Text");
  options.text("--cache-dir", "DIR", cache.directory,
               "Where indexes are kept [~/.cache/wordwarp/indexes]");
  options.size("--cache-size", cache.max_bytes, "The oldest are removed to stay under this [8G]");
}

void declare_ordering(Options& options, Ordering& ordering) {
  options.section("Order");
  options
      .text("--sort", "KEYS", ordering.keys,
            "Such as R1-R10, L1,N:desc, R1:freq, R1.pos, year, doc, sense or random")
      .choices = {"doc", "sense", "random"};
  text::declare_locale(options, ordering.locale);
  options.choice("--algorithm", ordering.algorithm, sort_algorithm_names(),
                 "odd-even is quadratic, and there to be measured");
  options.integer("--sample", ordering.sample, 0, UINT64_MAX, "Take this many hits at random");
  options.integer("--seed", ordering.seed, 0, UINT64_MAX, "For --sample and --sort random");
  options.integer("--limit", ordering.limit, 0, UINT64_MAX, "Keep the first lines");
}

void Search::declare(Options& options) {
  options.section("Search");
  options.text("-w,--word", "TEXT", query.words,
               "A word or a phrase; * is any letters, ? is one, and a|b is either");
  options.toggle("--case-sensitive", query.case_sensitive, "Tell The from the, as CQL always does");
  options.toggle("--ignore-accents", query.ignore_accents, "Find ação by acao");
  options.text("--query", "CQL", query.cql, R"(Such as '"the" []{1,3} [lemma="be"] within s')");
  options.choice("--match", query.longest_match, {{"shortest", false}, {"longest", true}},
                 "Of a query's matches from one start");
  options.text("--near", "WORD", near, "That word and its nearest neighbours in --vectors");
  options.integer("--neighbours", neighbours, 0, 1000, "For --near");
  options.text("--vectors", "FILE", vectors_file, "Of word2vec, GloVe or fastText");
}

void Search::declare_filters(Options& options) {
  options.section("Search");
  concord::declare_layer(options, query.layer, query.layer_name, "Where --word and --near look");
  concord::declare_where(options, query.where);
  concord::declare_within(options, query.within);
  declare_company(options);
}

void Search::declare_company(Options& options) {
  options.section("Search");
  options.text("--with", "WORD|CQL", with, "Keep the hits that have this within --span");
  options.text("--without", "WORD|CQL", query.without, "Keep those that do not");
  concord::declare_span(options, query.span);
}

}  // namespace wordwarp
