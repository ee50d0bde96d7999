#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "concord/lines/line_search.hpp"
#include "concord/lines/senses.hpp"
#include "concord/resident/search_job.hpp"
#include "stats/labelled_hits.hpp"
#include "stats/lexicon.hpp"
#include "stats/relations.hpp"
#include "wordwarp/error.hpp"
#include "wordwarp/requests.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp {
namespace stats {
namespace {

/// Gathers the hits whose counted tokens spell a row's form.
class RowHits {
 public:
  RowHits(const Index& index, const Query& query, const ListRow& row, const Ordering& ordering,
          const Context& context)
      : index_(&index), query_(query), row_(&row), ordering_(&ordering), context_(&context) {
    options_ = {.layer = row.relation.empty() ? Layer::kWord : Layer::kLemma,
                .case_sensitive = query.case_sensitive,
                .where = query.where,
                .placement = ordering.placement,
                .gpu_memory_bytes = ordering.gpu_memory_bytes,
                .layer_name = row.layer_name,
                .locale = ordering.locale,
                .within = query.within};
    lexicon_ = Lexicon::of(index.data(), options_, context);
    wanted_ = lexicon_->key_of(printable(row.form));
  }

  concord::Result find() {
    concord::Plan plan = row_->relation.empty() ? find_matches() : find_related();
    std::ranges::stable_sort(kept_, {}, &base::Stretch::begin);
    concord::Hits hits;
    for (const base::Stretch& hit : kept_) {
      hits.starts.push_back(hit.begin);
      hits.lengths.push_back(static_cast<std::uint16_t>(hit.size()));
      hits.longest = std::max(hits.longest, hit.size());
    }
    plan.settled = std::move(hits);
    concord::Result result = concord::search_lines(*index_, std::move(plan), *ordering_, *context_);
    result.collocates = std::move(collocates_);
    if (kept_.empty()) tell(*context_, Severity::kNote, "the list of this search has no such row");
    return result;
  }

 private:
  concord::Plan find_matches() {
    concord::Plan plan = concord::compile(index_->data(), query_, *context_, ordering_->locale);
    Execution ignored;
    const concord::Hits all = concord::find_all_hits(
        plan, {ordering_->placement, ordering_->gpu_memory_bytes}, *context_, ignored);
    for_each_labelled(all, plan, labels_named({}, plan), *context_,
                      [&](std::span<const std::uint64_t> positions, const concord::Document& hit) {
                        if (spells_form(positions)) kept_.push_back({hit.begin, hit.end});
                      });
    return plan;
  }

  concord::Plan find_related() {
    if (query_.words.empty()) throw UsageError("--relation needs a lemma, named by --word");
    const SketchOptions sketch{{std::exchange(query_.words, {})}, row_->pos, row_->grammar_file};
    Relations(*index_, sketch, options_, *context_)
        .find(sketch.lemmas[0], [&](const std::string& relation, std::uint64_t position,
                                    const concord::Document& hit) {
          if (relation != row_->relation || !spells_form({&position, 1})) return;
          kept_.push_back({hit.begin, hit.end});
          collocates_.emplace(hit.begin, position);
        });
    // The plan's hits will be replaced. It is compiled for its subcorpus and any --with or
    // --without.
    query_.cql = cql_for_any(sketch.lemmas, Layer::kLemma);
    return concord::compile(index_->data(), query_, *context_, ordering_->locale);
  }

  bool spells_form(std::span<const std::uint64_t> positions) {
    if (row_->form.empty()) return true;
    std::string_view rest = wanted_;
    for (const std::uint64_t& position : positions) {
      const auto [known, is_new] = keys_.try_emplace(lexicon_->id_at(position));
      if (is_new) known->second = lexicon_->key_of(lexicon_->words()[known->first]);
      const std::size_t gap = &position == positions.data() ? 0 : 1;
      if (!rest.starts_with(std::string_view(" ", gap)) ||
          !rest.substr(gap).starts_with(known->second))
        return false;
      rest.remove_prefix(gap + known->second.size());
    }
    return rest.empty();
  }

  const Index* index_;
  Query query_;
  const ListRow* row_;
  const Ordering* ordering_;
  const Context* context_;
  ListOptions options_;
  std::shared_ptr<const Lexicon> lexicon_;
  std::string wanted_;
  std::map<std::uint32_t, std::string> keys_;
  std::vector<base::Stretch> kept_;
  std::multimap<std::uint64_t, std::uint64_t> collocates_;
};

}  // namespace
}  // namespace stats

void LinesRequest::declare(Options& options) {
  search.declare(options);
  search.declare_filters(options);
  options.integer("--context", style.context, 0, concord::kMaxContext, "Words on each side");
  options.custom(
      "--show", "NAME,...",
      [this](const std::string& typed) { ordering.shown = split_at_commas(typed); },
      "Add a column for each field, such as year or u_who, or layer of the node");
  options.text("--form", "TEXT", row.form,
               "Only the hits that this row of `freq` or `sketch` counts");
  options.text("--form-layer", "NAME", row.layer_name, "That list's --layer");
  options.text("--relation", "NAME", row.relation, "Only this relation in the sketch of --word");
  options.text("--pos", "UPOS", row.pos, "As for that sketch");
  options.text("--grammar", "FILE", row.grammar_file, "As for that sketch");
  declare_ordering(options, ordering);
  options.integer("--senses", ordering.senses, 1, concord::kMaxSenses, "Groups for --sort sense");
}

Concordance LinesRequest::make(const Index& index, const Context& context) const {
  search.note_unused(context);
  Ordering with_vectors = ordering;
  if (search.vectors) with_vectors.vectors = search.vectors;
  return find(index, search.resolve(index, context), with_vectors, context);
}

Concordance LinesRequest::find(const Index& index, const Query& query, const Ordering& order,
                               const Context& context) const {
  if (row.relation.empty() && !(row.pos.empty() && row.grammar_file.empty()))
    throw UsageError(
        R"(--pos and --grammar need --relation; to find a tag, use CQL: [pos="NOUN"])");
  if (row.form.empty() && !row.layer_name.empty())
    tell(context, Severity::kNote, "--form-layer is ignored without --form");
  if (row.form.empty() && row.relation.empty())
    return Concordance::search(index, query, order, context);
  return Concordance(
      std::make_shared<concord::Result>(stats::RowHits(index, query, row, order, context).find()));
}

}  // namespace wordwarp
