#include "stats/relations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/context.hpp"
#include "concord/query/explain.hpp"
#include "concord/resident/search_job.hpp"
#include "stats/card_lists.hpp"
#include "stats/labelled_hits.hpp"
#include "text/documents/lines.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/text_input.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::stats {
namespace {

using concord::LayerView;

constexpr std::string_view kNode = "NODE";

/// docs/lists.md shows this grammar, and a test checks that the two are the same.
constexpr std::string_view kGrammar = R"(
modifier        @[upos="ADJ"] [NODE & upos="NOUN|PROPN"]
modifier        @[upos="ADJ"] [upos="CCONJ" | word=","]? [upos="ADJ"] [NODE & upos="NOUN|PROPN"]
modifier_after  [NODE & upos="NOUN|PROPN"] @[upos="ADJ"]
modifies        [NODE & upos="ADJ"] ([upos="CCONJ" | word=","]? [upos="ADJ"])? @[upos="NOUN|PROPN"]
modifies_before @[upos="NOUN|PROPN"] [NODE & upos="ADJ"]
noun_before     @[upos="NOUN"] [NODE & upos="NOUN"]
noun_after      [NODE & upos="NOUN"] @[upos="NOUN"]
object          [NODE & upos="VERB"] [upos="DET|PRON|NUM"]? [upos="ADJ"]{0,2} @[upos="NOUN"]
object_of       @[upos="VERB"] [upos="DET|PRON|NUM"]? [upos="ADJ"]{0,2} [NODE & upos="NOUN|PROPN"]
subject         @[upos="NOUN|PROPN"] [upos="AUX|ADV|PART"]{0,2} [NODE & upos="VERB"]
subject_of      [NODE & upos="NOUN|PROPN"] [upos="AUX|ADV"]{0,2} @[upos="VERB"]
predicate       [NODE & upos="NOUN|PROPN"] [upos="AUX"]{1,2} [upos="ADV"]? @[upos="ADJ"]
predicate_of    @[upos="NOUN|PROPN"] [upos="AUX"]{1,2} [upos="ADV"]? [NODE & upos="ADJ"]
adverb          @[upos="ADV"] [NODE & upos="VERB|ADJ|ADV"]
adverb          [NODE & upos="VERB"] @[upos="ADV"]
adverb_of       [NODE & upos="ADV"] @[upos="VERB|ADJ"]
adverb_of       @[upos="VERB"] [NODE & upos="ADV"]
and_or          a:[NODE] [upos="CCONJ"] @[upos=a.upos]
and_or          [NODE & upos="NOUN"] [upos="CCONJ"] [upos="DET"] @[upos="NOUN"]
and_or          @[] [upos="CCONJ"] [NODE & upos=target.upos]
and_or          @[upos="NOUN"] [upos="CCONJ"] [upos="DET"] [NODE & upos="NOUN"]
preposition     @[upos="ADP"] [upos="DET|PRON"]? [upos="ADJ"]? [NODE & upos="NOUN|PROPN"]
complement      [NODE] [upos="ADP"] [upos="DET|PRON"]? [upos="ADJ"]? @[upos="NOUN|PROPN"]
complement_of   @[upos="NOUN|VERB|ADJ"] [upos="ADP"] [upos="DET|PRON"]? [upos="ADJ"]? [NODE & upos="NOUN|PROPN"]
)";

/// A test of one token, without its brackets.
std::string test_for(const std::string& layer, const std::string& value, bool case_sensitive) {
  const std::string token = cql_for_any_on(layer, {&value, 1}, case_sensitive);
  return token.substr(1, token.size() - 2);
}

/// Puts the lemma's test in place of each NODE that is not in quotes.
std::string with_node(std::string_view cql, const std::string& node) {
  std::string filled;
  for (char quote = 0; !cql.empty();) {
    const bool is_node = quote == 0 && cql.starts_with(kNode);
    const std::string_view taken = cql.substr(0, is_node ? kNode.size() : cql[0] == '\\' ? 2 : 1);
    if (taken == "\"" || taken == "'")
      quote = quote == 0 ? taken[0] : quote == taken[0] ? '\0' : quote;
    filled += is_node ? "(" + node + ")" : std::string(taken);
    cql.remove_prefix(taken.size());
  }
  return filled;
}

/// The links of each sentence that has one of the nodes, in both directions.
class Dependencies {
 public:
  explicit Dependencies(const concord::IndexData& index)
      : index_(&index),
        heads_(LayerView::require(index, "head")),
        labels_(LayerView::require(index, "deprel")) {}

  /// Returns how many of the nodes have no head in their sentence.
  std::uint64_t find(std::span<const std::uint64_t> nodes, const Context& context,
                     const RelationSink& sink) {
    std::uint64_t unlinked = 0;
    while (!nodes.empty()) {
      base::throw_if_cancelled(context);
      const concord::Document sentence = sentence_at(nodes[0]);
      const auto own = nodes.first(std::ranges::lower_bound(nodes, sentence.end) - nodes.begin());
      for (std::uint64_t at = sentence.begin; at < sentence.end; ++at) {
        const std::optional<std::uint64_t> number = head_at(at);
        const bool is_node = std::ranges::binary_search(own, at);
        const bool is_linked = number && *number <= sentence.end - sentence.begin;
        unlinked += is_node && !is_linked ? 1 : 0;
        if (!is_linked || *number == 0) continue;
        const std::uint64_t head = sentence.begin + *number - 1;
        const std::string_view label = labels_.value(labels_.value_at(at), storage_);
        if (label == "punct") continue;
        if (is_node) sink(std::string(label) + "_of", head, {sentence.number, at, at + 1});
        if (std::ranges::binary_search(own, head))
          sink(std::string(label), at, {sentence.number, head, head + 1});
      }
      nodes = nodes.subspan(own.size());
    }
    return unlinked;
  }

 private:
  [[nodiscard]] concord::Document sentence_at(std::uint64_t position) const {
    const concord::Document document = index_->document_at(position);
    concord::Document sentence{document.number, position, position + 1};
    while (sentence.begin > document.begin && !index_->starts_sentence(sentence.begin))
      --sentence.begin;
    while (sentence.end < document.end && !index_->starts_sentence(sentence.end)) ++sentence.end;
    return sentence;
  }

  /// The place of the token's head in its sentence, from 1. The root has 0.
  std::optional<std::uint64_t> head_at(std::uint64_t position) {
    const std::string_view text = heads_.value(heads_.value_at(position), storage_);
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                    : std::nullopt;
  }

  const concord::IndexData* index_;
  LayerView heads_;
  LayerView labels_;
  std::string storage_;
};

}  // namespace

Relations::Relations(const Index& index, const SketchOptions& sketch, const ListOptions& options,
                     const Context& context)
    : index_(&index), sketch_(&sketch), options_(&options), context_(&context) {
  const concord::IndexData& data = index.data();
  const bool has_links = data.has_layer("head") && data.has_layer("deprel");
  if (!data.has_layer("lemma") ||
      !(has_links || !sketch.grammar_file.empty() || LayerView::find(data, "upos"))) {
    throw UsageError("a sketch needs lemmas and tags, and " + data.describe_layers() +
                     "; add them with --tagger, as in `--tagger english`");
  }
  if (!sketch.grammar_file.empty()) {
    method_ = "the grammar " + printable(sketch.grammar_file);
    read_grammar(read_text_file(sketch.grammar_file, context));
  } else if (has_links) {
    method_ = "dependencies, but for punct";
  } else {
    method_ = "the built-in grammar";
    read_grammar(kGrammar);
  }
}

void Relations::read_grammar(std::string_view text) {
  constexpr std::size_t kMostPatterns = 1000;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(text::take_line(text));
    if (line.empty() || line.starts_with('#')) continue;
    const std::string relation = split_at_spaces(line)[0];
    const std::string_view cql = trim(line.substr(relation.size()));
    if (with_node(cql, "") == cql || patterns_.size() == kMostPatterns) {
      throw InputError(fmt::format(
          "{}, line {}: each of up to {} lines is a relation's name and then CQL in which NODE "
          "tests for the lemma and @ marks the collocate, as in: modifier @[upos=\"ADJ\"] [NODE]",
          sketch_->grammar_file, number, format_count(kMostPatterns)));
    }
    patterns_.push_back({relation, std::string(cql), number});
  }
  if (patterns_.empty()) throw InputError(sketch_->grammar_file + " holds no pattern");
}

std::uint64_t Relations::find(const std::string& lemma, const RelationSink& sink) {
  const concord::IndexData& data = index_->data();
  std::string node = test_for("lemma", lemma, options_->case_sensitive);
  if (!sketch_->pos.empty()) node += " & " + test_for("upos", sketch_->pos, false);
  const Query query{.cql = "[" + node + "]"};
  const concord::Hits nodes = concord::find_all_hits(plan_for(data, query, *options_, *context_),
                                                     hardware_of(*options_), *context_, execution_);
  if (nodes.size() == 0) concord::explain_no_hits(data, query, *context_);
  for (const Pattern& pattern : patterns_) find_pattern(pattern, node, sink);
  if (!patterns_.empty()) return nodes.size();
  if (const std::uint64_t unlinked = Dependencies(data).find(nodes.starts, *context_, sink);
      unlinked > 0) {
    tell(*context_, Severity::kWarning,
         fmt::format("no head in their sentence was found for {} of {}", count_of(unlinked, "use"),
                     printable(lemma)));
  }
  return nodes.size();
}

void Relations::find_pattern(const Pattern& pattern, const std::string& node,
                             const RelationSink& sink) {
  // Most patterns have no hit for a given lemma, which needs no explaining.
  Context quiet = *context_;
  quiet.on_message = {};
  const auto fault = [&](std::string_view cause) {
    return UsageError(fmt::format("{}, line {}: {}", method_, pattern.line, cause));
  };
  const concord::Plan plan = [&] {
    try {
      return plan_for(index_->data(), {.cql = with_node(pattern.cql, node), .within = "s"},
                      *options_, quiet);
    } catch (const UsageError& error) {
      throw fault(error.what());
    }
  }();
  const std::vector<concord::Label> target = labels_named({}, plan);
  if (target.empty()) throw fault("mark the collocate with @");
  Execution ignored;
  for_each_labelled(concord::find_all_hits(plan, hardware_of(*options_), quiet, ignored), plan,
                    target, quiet, [&](auto positions, const concord::Document& hit) {
                      sink(pattern.relation, positions[0], hit);
                    });
}

}  // namespace wordwarp::stats
