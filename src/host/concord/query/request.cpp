#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "concord/index/layer_view.hpp"
#include "text/option_names.hpp"
#include "text/unicode.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/requests.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace {

std::string layer_name_of(const Query& query) {
  return concord::chosen_layer(query.layer, query.layer_name);
}

Layer layer_for_vectors(const Query& query) {
  for (const auto& [name, layer] : text::layer_names()) {
    if (name == text::to_lower(printable(layer_name_of(query)))) return layer;
  }
  throw UsageError("--near looks among the words, the lemmas or pos, which vectors are trained on");
}

}  // namespace

void Search::check(bool is_required) const {
  if (is_required && !is_given())
    throw UsageError("say what to find with --word, --query or --near");
  if (std::ranges::count(std::array{query.words.empty(), query.cql.empty(), near.empty()}, false) >
      1)
    throw UsageError("give only one of --word, --query and --near");
  if (!near.empty() && vectors_file.empty() && !vectors)
    throw UsageError("--near needs --vectors, which gpu_w2v makes");
  if (!query.cql.empty() && query.ignore_accents)
    throw UsageError(R"(in CQL, ignore accents with %d, as in "acao"%d)");
  wordwarp::check(query);
  wordwarp::check(Query{.with = with});
}

void Search::note_unused(const Context& context, bool uses_span) const {
  const auto note_if = [&](bool is_unused, std::string_view option, std::string_view needed) {
    if (is_unused)
      tell(context, Severity::kNote, fmt::format("{} is ignored without {}", option, needed));
  };
  const bool has_span = query.span.first != Span().first || query.span.last != Span().last;
  const bool has_company = !(with.empty() && query.with.empty() && query.without.empty());
  note_if(has_span && !has_company && !uses_span, "--span", "--with or --without");
  note_if(query.ignore_accents && !is_given(), "--ignore-accents", "--word");
  note_if(query.longest_match && !is_given(), "--match", "--query");
  note_if(neighbours != Search().neighbours && near.empty(), "--neighbours", "--near");
}

void Search::load_vectors(const Context& context) {
  if (!vectors_file.empty()) vectors = Vectors::load(vectors_file, {}, context);
}

std::vector<std::string> Search::words_near(const Index& index) const {
  if (near.empty()) return {};
  if (!vectors) throw UsageError("--near needs --vectors, which gpu_w2v makes");
  return near_words(index, *vectors, near, neighbours, layer_for_vectors(query));
}

Query Search::resolve(const Index& index, const Context& context) const {
  Query resolved = query;
  if (!with.empty()) resolved.with = with;
  if (near.empty()) return resolved;
  const std::vector<std::string> words = words_near(index);
  tell(context, Severity::kNote, fmt::format("searching for {}", fmt::join(words, ", ")));
  resolved.cql = cql_for_any(words, layer_for_vectors(query));
  return resolved;
}

}  // namespace wordwarp
