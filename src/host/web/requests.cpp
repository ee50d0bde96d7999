#include "web/requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "concord/index/index_data.hpp"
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

/// Sets the options that the search box stands for.
void set_search(const Call& call, Options& options, const std::string& layer_option) {
  const Parameters& in = call.in;
  const std::string mode = in.text("mode");
  if (mode == "near" && !call.study.vectors)
    throw UsageError(
        "to search by meaning, train vectors under Meaning, or start the page with --vectors");
  const std::string kind = mode == "cql" ? "query" : "word";
  const std::string name = mode == "near" ? "near" : kind;
  const Option* option = options.find(name);
  if (option == nullptr) throw UsageError("this view does not take that kind of search");
  if (in.is_set("q")) {
    Option::Texts typed{in.text("q")};
    // Each line of `also` gives a trend another curve, and a sketch its differences.
    std::istringstream others(option->kind == Option::Kind::kSeveral ? in.text("also") : "");
    for (std::string other; std::getline(others, other);) typed.push_back(other);
    options.set(name, typed);
  }
  // The layer that a list counts is not where its search looks.
  const bool needs_layer =
      mode == "lemma" || (in.is_set("layer") && layer_option == "search-layer");
  if (needs_layer && mode != "cql" && !layer_option.empty() && !options.is_given(layer_option))
    options.set(layer_option, {mode == "lemma" ? "lemma" : "word"});
  if (in.is_set("with") && !options.is_given("with")) options.set("with", {in.text("with")});
  // A bookmark may ask to ignore accents in any mode, but CQL would refuse that.
  if (mode == "cql" && options.is_given("ignore-accents")) options.set("ignore-accents", {"off"});
}

void append(std::vector<std::string>& words, const std::vector<std::string>& more) {
  words.insert(words.end(), more.begin(), more.end());
}

std::vector<std::string> words_of(const std::string& name, const Options& options,
                                  const Study& study, bool uses_vectors) {
  std::vector<std::string> words{"gpu_concord", name};
  append(words, study.flags);
  for (const Option& option : options.all()) append(words, option.as_flags());
  if (uses_vectors) append(words, {"--vectors", study.vectors_file});
  return words;
}

/// Sets the request's reference corpus, and returns the flags that name it.
std::vector<std::string> set_reference(const Call& call, ListRequest& request) {
  if (call.reference != nullptr) {
    request.reference.index = call.reference->index;
    return {"--reference", call.reference->index.data().file().path()};
  }
  if (call.in.is_set("against") || call.in.is_set("rest")) return {};
  request.reference = call.served.reference;
  std::vector<std::string> flags;
  for (const std::string& path : call.served.reference_paths) append(flags, {"--reference", path});
  return flags;
}

}  // namespace

Asked<LinesRequest> read_lines_request(const Call& call, int usual_context) {
  LinesRequest request{.style = {.context = usual_context}};
  Options options;
  request.declare(options);
  set_options(call.in, options, false);
  set_search(call, options, "layer");
  if (!request.search.is_given()) throw UsageError("type something to search for");
  request.search.vectors = call.study.vectors;
  request.search.check();
  request.ordering.placement = call.served.placement;
  request.ordering.gpu_memory_bytes = call.served.gpu_memory_bytes;
  const bool uses_vectors =
      !request.search.near.empty() || request.ordering.keys.find("sense") != std::string::npos;
  return {request, command_of(words_of("kwic", options, call.study, uses_vectors))};
}

Asked<ListRequest> read_list_request(const Call& call) {
  const Parameters& in = call.in;
  const std::string view = in.text("view");
  ListRequest request(view);
  Options options;
  request.declare(options);
  set_options(in, options, true);
  const bool needs_search = view == "collocates" || view == "dispersion";
  if (needs_search || (in.is_set("q") && options.find("word") != nullptr)) {
    const std::string own_layer = view == "trend" ? "layer" : "";
    set_search(call, options, options.find("search-layer") != nullptr ? "search-layer" : own_layer);
  }
  if (needs_search && !request.search.is_given()) throw UsageError("type something to search for");
  request.search.vectors = call.study.vectors;
  if (request.search.is_given()) request.search.check();
  request.list.memory_bytes = call.served.memory_bytes;
  request.list.placement = call.served.placement;
  request.list.gpu_memory_bytes = call.served.gpu_memory_bytes;

  std::vector<std::string> words =
      words_of(view, options, call.study, !request.search.near.empty());
  if (view == "keywords") append(words, set_reference(call, request));
  std::string command = command_of(words);
  std::string stop_words = in.text("stop");
  std::ranges::replace(stop_words, ',', ' ');
  request.list.stop_words = split_at_spaces(stop_words);
  if (!request.list.stop_words.empty() && options.find("stop-list") != nullptr)
    command = fmt::format(R"(printf '%s\n' {} | {} --stop-list -)",
                          command_of(request.list.stop_words), command);
  return {request, command};
}

std::string command_of(std::span<const std::string> words) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@";
  std::string command;
  for (const std::string& word : words) {
    if (!command.empty()) command += ' ';
    const bool is_plain = !word.empty() && word.find_first_not_of(kPlain) == std::string::npos;
    const std::string_view quote = is_plain ? "" : "'";
    command += quote;
    for (const char& byte : word) command += byte == '\'' ? R"('\'')" : std::string_view(&byte, 1);
    command += quote;
  }
  return command;
}

std::string respell_for(const Request& request, const std::string& message) {
  const auto view = request.parameters.find("view");
  const bool is_for_list = request.path != "/api/lines" && request.path != "/api/plot" &&
                           request.path != "/api/document" && view != request.parameters.end() &&
                           !view->second.empty() && view->second != "concordance";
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
