#include "concord/query/subcorpus.hpp"

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "base/digest.hpp"
#include "concord/query/field.hpp"
#include "wordwarp/context.hpp"

namespace wordwarp::concord {

Subcorpus::Subcorpus(const IndexData& index, std::string_view filter, const Context& context)
    : index_(&index) {
  for (std::uint64_t number = 0; number < index.documents(); ++number) {
    if (const Document document = index.document(number); document.begin < document.end)
      parts_.push_back(document);
  }
  count_tokens();
  if (!filter.empty()) narrow(filter, context);
}

void Subcorpus::narrow(std::string_view filter, const Context& context) {
  const QueryText source{filter, "the filter", describe_fields(*index_)};
  narrow(tokens_that_fit(*index_, parse_filter(source), source, context), context);
}

void Subcorpus::narrow(const Stretches& kept, const Context& context) {
  keep(kept);
  if (parts_.empty()) tell(context, Severity::kWarning, "no document fits the filter");
}

void Subcorpus::cut_at(const std::string& region, const Context& context) {
  if (region.empty()) return;
  const QueryText source{region, "--within"};
  source.check();
  keep(regions_named(*index_, {region}, source, context));
}

void Subcorpus::invert() {
  Stretches gaps{{0, index_->tokens()}};
  for (const Document& part : parts_) {
    gaps.back().end = part.begin;
    gaps.push_back({part.end, index_->tokens()});
  }
  *this = Subcorpus(*index_, "", {});
  keep(gaps);
}

void Subcorpus::keep(const Stretches& kept) {
  is_whole_ = false;
  auto next = kept.begin();
  for (const Document& part : std::exchange(parts_, {})) {
    while (next != kept.end() && next->end <= part.begin) ++next;
    for (auto each = next; each != kept.end() && each->begin < part.end; ++each) {
      const base::Stretch own = each->within({part.begin, part.end});
      if (own.begin < own.end) parts_.push_back({part.number, own.begin, own.end});
    }
  }
  count_tokens();
}

void Subcorpus::count_tokens() {
  tokens_before_.assign(1, 0);
  for (const Document& part : parts_) tokens_before_.push_back(tokens() + (part.end - part.begin));
}

Document Subcorpus::part_at(std::uint64_t position) const {
  const auto found = std::ranges::upper_bound(parts_, position, {}, &Document::end);
  return found != parts_.end() && found->holds(position) ? *found : Document();
}

std::vector<Subcorpus::Share> Subcorpus::documents() const {
  std::vector<Share> shares;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (shares.empty() || shares.back().document != parts_[i].number)
      shares.push_back({parts_[i].number, {tokens_before_[i]}});
    shares.back().places.end = tokens_before_[i + 1];
  }
  return shares;
}

std::string Subcorpus::digest() const {
  return is_whole_ ? "all" : base::digest_of(base::bytes_of(parts_));
}

bool Subcorpus::overlaps(base::Stretch positions) const {
  const auto first = std::ranges::upper_bound(parts_, positions.begin, {}, &Document::end);
  return first != parts_.end() && first->begin < positions.end;
}

}  // namespace wordwarp::concord
