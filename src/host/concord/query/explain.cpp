#include "concord/query/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "concord/index/layer_view.hpp"
#include "concord/query/value_matcher.hpp"
#include "text/tokens/normalize.hpp"
#include "text/tokens/tokenizer.hpp"
#include "text/unicode.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::concord {
namespace {

std::vector<std::string> tokens_of(const IndexData& index, std::string_view typed) {
  text::Tokenizer tokenizer(index.schema().has_given_tokens ? TextOptions() : index.text_options());
  std::vector<std::string> tokens;
  for (const text::Token token : tokenizer.split(text::Chunk(typed)))
    tokens.emplace_back(token.in(typed));
  return tokens;
}

/// Empty if the tokeniser could have made such a word.
std::string why_no_token(const IndexData& index, const std::string& word) {
  std::vector<std::string> tokens = tokens_of(index, word);
  if (index.schema().has_given_tokens || tokens == std::vector{word}) return "";
  if (tokens.empty()) {
    return fmt::format(
        R"("{}" is no token, since only words are indexed; --tokenize words+punct keeps the marks)",
        word);
  }
  for (std::string& token : tokens) token = '"' + pattern_for(token) + '"';
  return fmt::format(R"(no token can be "{}", which this index cuts into {}; search for that{})",
                     word, fmt::join(tokens, " "),
                     word.find('-') != std::string::npos && !index.schema().keep_hyphens
                         ? ", or index with --hyphens keep"
                         : "");
}

/// Empty if the layer has the value, or nothing like it.
std::string why_no_value(const IndexData& index, const Comparison& wanted) {
  const std::optional<LayerView> layer = LayerView::find(index, wanted.field);
  const std::optional<std::string> literal = literal_of(wanted);
  if (!layer || !literal || literal->empty()) return "";
  const bool has_type =
      layer->is_word() &&
      index.find_type(text::fold_case(text::normalize(*literal, layer->spelling())));
  if (has_type && wanted.ignore_case) return "";
  if (layer->is_word() && !has_type) {
    if (std::string reason = why_no_token(index, *literal); !reason.empty()) return reason;
  }
  const ValueMatcher matcher(std::array{&wanted}, layer->spelling(), {});
  NearestValue nearest(*literal);
  std::string storage;
  for (std::uint32_t id = 0; id < layer->values(); ++id) {
    const std::string_view value = layer->value(id, storage);
    if (value.size() > (2 * literal->size()) + 4 || (2 * value.size()) + 4 < literal->size())
      continue;
    if (matcher.matches(value)) return "";
    nearest.consider(value);
  }
  if (nearest.clause().empty()) return "";
  return fmt::format(R"(the corpus has no {} "{}"{})", wanted.field, *literal, nearest.clause());
}

void add_required(const Condition& condition, std::vector<Comparison>& all) {
  if (condition.kind == Condition::Kind::kNot) return;
  const Comparison& own = condition.comparison;
  if (condition.kind == Condition::Kind::kComparison &&
      own.relation == Comparison::Relation::kMatches && own.members == Comparison::Members::kNoSet)
    all.push_back(own);
  for (const Condition& part : condition.parts) add_required(part, all);
}

}  // namespace

void NearestValue::consider(std::string_view value) {
  const std::optional<std::size_t> edits = value.empty() ? std::nullopt : spelling_.edits_to(value);
  if (edits && *edits < edits_) std::tie(nearest_, edits_) = std::pair(value, *edits);
}

std::string NearestValue::clause() const {
  return nearest_.empty() ? "" : fmt::format(R"(, but has "{}")", printable(nearest_));
}

void explain_no_hits(const IndexData& index, const Query& query, const Context& context) {
  constexpr std::size_t kMostValues = 8;
  if (!context.on_message) return;
  std::vector<Comparison> wanted;
  if (!query.cql.empty()) {
    for (const Condition& test : parse_query({query.cql, "the query"}).tests)
      add_required(test, wanted);
  } else if (query.words.find_first_of("*?|") == std::string::npos) {
    for (const std::string& word : tokens_of(index, query.words)) {
      wanted.push_back({.field = chosen_layer(query.layer, query.layer_name),
                        .pattern = word,
                        .ignore_case = !query.case_sensitive,
                        .ignore_accents = query.ignore_accents,
                        .is_literal = true});
    }
  }
  for (const Comparison& each : std::span(wanted).first(std::min(wanted.size(), kMostValues))) {
    if (const std::string reason = why_no_value(index, each); !reason.empty())
      return tell(context, Severity::kNote, reason);
  }
}

}  // namespace wordwarp::concord
