#include "web/requests.hpp"

#include <algorithm>
#include <map>

#include "wordwarp/text_input.hpp"

namespace wordwarp::web {
namespace {

/// The page keeps one address for all its tabs, so lines and lists may not share `sort` or `layer`.
std::string parameter_for(std::string option, bool is_for_list) {
  std::map<std::string, std::string> renamed{
      {"case-sensitive", "case"}, {"ignore-accents", "accents"},
      {"min-count", "min"},       {"reference-where", "against"},
      {"by-part", "parts"},       {"parts", "equal_parts"},
      {"with", "with_word"},      {"by", "by_field"}};
  renamed.insert(is_for_list ? std::pair{"sort", "by"} : std::pair{"layer", "search_layer"});
  if (const auto found = renamed.find(option); found != renamed.end()) return found->second;
  std::ranges::replace(option, '-', '_');
  return option;
}

void set_options(const Parameters& in, Options& options, bool is_for_list) {
  for (const Option& option : options.all()) {
    const std::string value = in.text(parameter_for(option.name, is_for_list));
    if (value.empty() || option.names_file()) continue;
    options.set(option.name, {option.kind == Option::Kind::kSwitch ? "on" : value});
  }
}

void read_search(const Parameters& in, const ServeOptions& served, Search& search) {
  Query& query = search.query;
  const std::string mode = in.text("mode");
  if (mode == "near" && !served.vectors)
    throw UsageError("to search by meaning, start the page with --vectors");
  std::string& typed = mode == "cql" ? query.cql : query.words;
  if (in.is_set("q")) (mode == "near" ? search.near : typed) = in.text("q");
  if (!search.is_given()) throw UsageError("type something to search for");
  if (query.layer_name.empty()) query.layer_name = mode == "lemma" ? "lemma" : "word";
  // The page keeps that box ticked when the mode changes.
  if (mode == "cql") query.ignore_accents = false;
  query.with = in.text("with");
  query.span = Span::parse(in.text("span", "L3-R3"));
  search.vectors = served.vectors;
  search.check();
}

}  // namespace

LinesRequest read_lines_request(const Parameters& in, const ServeOptions& served,
                                int usual_context) {
  LinesRequest request{.style = {.context = usual_context}};
  Options options;
  request.declare(options);
  set_options(in, options, false);
  read_search(in, served, request.search);
  request.ordering.placement = served.placement;
  request.ordering.gpu_memory_bytes = served.gpu_memory_bytes;
  return request;
}

ListRequest read_list_request(const Parameters& in, const ServeOptions& served) {
  ListRequest request(in.text("view"));
  Options options;
  request.declare(options);
  set_options(in, options, true);
  // The other lists leave the page's search box alone, and take `word` or `query` if they are
  // given.
  if (request.kind().name == "collocates" || request.kind().name == "dispersion")
    read_search(in, served, request.search);
  request.search.vectors = served.vectors;
  if (!in.is_set("against")) request.reference = served.reference;
  std::string stop_words = in.text("stop");
  std::ranges::replace(stop_words, ',', ' ');
  request.list.stop_words = split_at_spaces(stop_words);
  request.list.memory_bytes = served.memory_bytes;
  request.list.placement = served.placement;
  request.list.gpu_memory_bytes = served.gpu_memory_bytes;
  return request;
}

std::string respell_for(const Request& request, const std::string& message) {
  const auto view = request.parameters.find("view");
  const bool is_for_list = request.path != "/api/lines" && request.path != "/api/plot" &&
                           view != request.parameters.end() && !view->second.empty() &&
                           view->second != "concordance";
  // Only the names and the choices are read, so the variables need not last.
  Options options;
  LinesRequest().declare(options);
  for (const ListKind& kind : ListRequest::kinds()) ListRequest(kind.name).declare(options);
  return respell(
      message,
      [&](const std::string& name, const std::string& value) -> std::optional<std::string> {
        const Option* option = options.find(name);
        if (option == nullptr || option->names_file()) return std::nullopt;
        if (value.empty()) return '"' + parameter_for(name, is_for_list) + '"';
        if (std::ranges::count(option->choices, value) == 0) return std::nullopt;
        return parameter_for(name, is_for_list) + "=" + value;
      });
}

}  // namespace wordwarp::web
