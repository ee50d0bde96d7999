#include "concord/lines/hit_lines.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "base/stretch.hpp"
#include "concord/lines/details.hpp"
#include "text/tables/delimited.hpp"
#include "text/unicode.hpp"

namespace wordwarp::concord {
namespace {

constexpr std::size_t kPositionBytes = 20;
/// Room for the position and then the number of the sense.
constexpr std::size_t kNumberBytes = kPositionBytes + 5;

/// Lays forms end to end in a line's storage, after room for the numbers.
class TextBuilder {
 public:
  TextBuilder(const IndexData& index, std::string& storage, std::size_t forms)
      : index_(&index), storage_(&storage), slack_((forms + 1) * sizeof(FormRecord)) {
    make_room(0);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view text(std::size_t begin, std::size_t end) const {
    return {storage_->data() + begin, end - begin};
  }

  void append(std::string_view text) {
    make_room(text.size());
    size_ =
        static_cast<std::size_t>(copy_flattened(text, storage_->data() + size_) - storage_->data());
  }

  /// Appends the tokens from `begin` up to `end`, and returns where the last token's own text ends.
  std::size_t append_forms(std::uint64_t begin, std::uint64_t end) {
    std::size_t size = size_;
    std::size_t token_end = size;
    char* out = storage_->data();
    // These are local copies, so that the compiler need not reload them after each store of text.
    const IndexData& index = *index_;
    const std::uint32_t* forms = index.unchecked_forms().data();
    const std::uint32_t last_form = index.forms() - 1;
    const FormRecord* records = &index.record(0);
    for (std::uint64_t at = begin; at < end; ++at) {
      const std::uint32_t id = std::min(forms[at], last_form);
      const FormRecord& record = records[id];
      if (record.is_short()) [[likely]] {
        token_end = size + record.token_size;
        const std::size_t next = size + record.size;
        std::memcpy(out + size, &record, sizeof record);
        size = next;
      } else {
        const Form form = index.form(id);
        size_ = size;
        append(form.token());
        token_end = size_;
        append(form.text.substr(form.token_size));
        size = size_;
        out = storage_->data();
      }
    }
    size_ = size;
    return token_end;
  }

 private:
  /// The slack lets `append_forms` copy the whole record of each short form without a check.
  void make_room(std::size_t bytes) {
    if (storage_->size() < size_ + bytes + slack_) storage_->resize(2 * (size_ + bytes + slack_));
  }

  const IndexData* index_;
  std::string* storage_;
  std::size_t slack_;
  std::size_t size_ = kNumberBytes;
};

/// Finds the words again in text that `TextBuilder` has laid out from `offset` on.
void list_words(const IndexData& index, base::Stretch shown, base::Stretch matched,
                std::size_t node_words, std::size_t offset, Line& line) {
  std::string flattened;
  for (std::uint64_t at = shown.begin; at < shown.end; ++at) {
    const Form form = index.form(index.form_at(at));
    line.words.push_back(
        {static_cast<int>(at < matched.end ? at - matched.begin : at - matched.end + node_words),
         std::string_view(line.storage).substr(offset, form.token_size)});
    flattened.resize(form.text.size());
    offset +=
        static_cast<std::size_t>(copy_flattened(form.text, flattened.data()) - flattened.data());
  }
}

}  // namespace

void HitLines::keep(std::span<const std::uint64_t> rows) {
  const auto keep_in = [&](auto& values) {
    for (std::size_t i = 0; i < rows.size(); ++i) values[i] = values[rows[i]];
    values.resize(rows.size());
  };
  keep_in(hits_.starts);
  if (!hits_.lengths.empty()) keep_in(hits_.lengths);
}

/// All the forms are fetched before any rank is, so that the cache misses of many lines overlap.
void HitLines::fetch_ranks(std::span<const std::uint64_t> rows, std::span<const int> offsets,
                           std::uint32_t* values) const {
  constexpr std::size_t kAhead = 16;
  constexpr std::uint32_t kOutside = ~std::uint32_t{0};
  const IndexData& data = index();
  const auto row_at = [&](std::size_t i) { return rows[std::min(i, rows.size() - 1)]; };
  Document document;
  std::uint32_t* value = values;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    __builtin_prefetch(&hits_.starts[row_at(i + (2 * kAhead))]);
    const std::uint64_t later = hits_.starts[row_at(i + kAhead)];
    for (const int offset : {offsets.front(), offsets.back()})
      __builtin_prefetch(data.unchecked_forms().data() + std::min(later + offset, data.tokens()));
    const std::uint64_t hit = hits_.starts[rows[i]];
    if (!document.holds(hit)) document = data.document_at(hit);
    const auto length = static_cast<int>(hits_.length(rows[i]));
    const int padding = static_cast<int>(hits_.longest) - length;
    for (const int offset : offsets) {
      const bool is_padding =
          static_cast<unsigned>(offset - length) < static_cast<unsigned>(padding);
      const std::uint64_t at = hit + (offset < length ? offset : offset - padding);
      *value++ = document.holds(at) && !is_padding ? data.form_at(at) : kOutside;
    }
  }
  for (std::uint32_t& form : std::span(values, value))
    form = form == kOutside ? 0 : alphabet_.rank_of_form(form) + 1;
}

void HitLines::set_senses(std::vector<Sense> senses) {
  senses_ = std::move(senses);
  if (senses_.empty()) return;
  columns_.numeric.push_back(columns_.names.size());
  columns_.names.emplace_back("sense");
}

void HitLines::set_details(std::shared_ptr<const Details> details) {
  details_ = std::move(details);
  for (const Detail& detail : details_->shown) {
    if (detail.has_only_integers()) columns_.numeric.push_back(columns_.names.size());
    const bool is_taken = std::ranges::count(columns_.names, detail.name) > 0;
    columns_.names.push_back(is_taken ? "doc_" + detail.name : detail.name);
  }
}

std::function<std::uint32_t(std::uint64_t)> HitLines::named_ranks(const SortKey& key) const {
  const Detail* detail = &*std::ranges::find(details_->sorted, key.name, &Detail::name);
  return [this, detail, offset = key.offset](std::uint64_t row) -> std::uint32_t {
    const std::uint64_t hit = hits_.starts[row];
    if (detail->field) return detail->ranks[detail->field->value_at(hit)];
    const auto length = static_cast<int>(hits_.length(row));
    const auto longest = static_cast<int>(hits_.longest);
    const std::uint64_t at = hit + (offset < length ? offset : offset - (longest - length));
    const bool is_padding = offset >= length && offset < longest;
    if (!detail->layer || is_padding || !index().document_at(hit).holds(at)) return 0;
    return detail->ranks[detail->layer->value_at(at)];
  };
}

/// Sorted lines lie all over the corpus, so each misses the cache for its hit, then its forms, then
/// their records. Each of the three is prefetched a few lines before the next one needs it.
void HitLines::prefetch(std::span<const std::uint64_t> upcoming, std::uint64_t context) const {
  constexpr std::size_t kStage = 4;
  if (upcoming.size() <= 3 * kStage) return;
  asm volatile("");  // GCC drops the call to a function that does nothing but prefetch.
  const IndexData& data = index();
  const auto around = [&](std::uint64_t row) {
    const std::uint64_t hit = hits_.starts[row];
    return std::pair(hit - std::min(hit, context),
                     std::min(data.tokens(), hit + hits_.longest + context));
  };
  __builtin_prefetch(&hits_.starts[upcoming[3 * kStage]]);
  const auto [first, end] = around(upcoming[2 * kStage]);
  for (const std::uint64_t at : {first, (first + end) / 2, end - 1})
    __builtin_prefetch(data.unchecked_forms().data() + at);
  for (auto [at, stop] = around(upcoming[kStage / 2]); at < stop; ++at)
    __builtin_prefetch(&data.record(data.form_at(at)));
}

void HitLines::fill(std::uint64_t row, std::span<const std::uint64_t> upcoming,
                    const LineRequest& request, Line& line) const {
  const IndexData& data = index();
  const auto context = static_cast<std::uint64_t>(request.context);
  prefetch(upcoming, context);
  const base::Stretch matched{hits_.starts[row], hits_.starts[row] + hits_.length(row)};
  const Document document = data.document_at(matched.begin);
  // A contraction is shown whole.
  const auto word_start = [&](std::uint64_t at) {
    while (at > document.begin && data.continues_contraction(at)) --at;
    return at;
  };
  const std::uint64_t hit = word_start(matched.begin);
  const std::uint64_t begin = word_start(hit - std::min(context, hit - document.begin));
  std::uint64_t after = std::min(matched.end, document.end);
  while (after < document.end && data.continues_contraction(after)) ++after;
  const std::uint64_t end = std::min(after + context, document.end);

  // A context that runs out of words goes on to the document's edge.
  TextBuilder builder(data, line.storage, end - begin);
  const bool from_edge = hit - begin < context;
  const bool to_edge = end - after < context;
  if (from_edge) builder.append(text::trim_start(data.preamble(document)));
  const std::size_t first_word = builder.size();
  builder.append_forms(begin, hit);
  const std::size_t node_begin = builder.size();
  const std::size_t node_end = builder.append_forms(hit, after);
  std::size_t right_end = after < end ? builder.append_forms(after, end) : node_end;
  if (to_edge)
    right_end += text::trim_end(text::valid_prefix(builder.text(right_end, builder.size()))).size();

  char* digits = line.storage.data();
  line.cells.resize(5);
  line.cells[0] = data.name(document);
  line.cells[1] = {
      digits, std::to_chars(digits, digits + kPositionBytes, matched.begin - document.begin).ptr};
  line.cells[2] = builder.text(kNumberBytes, node_begin);
  line.cells[3] = builder.text(node_begin, node_end);
  line.cells[4] = builder.text(node_end, right_end);
  if (!senses_.empty()) {
    digits += kPositionBytes;
    line.cells.emplace_back(digits, std::to_chars(digits, digits + 5, senses_[row].group).ptr);
  }
  line.details.resize(details_ ? details_->shown.size() : 0);
  for (std::size_t i = 0; i < line.details.size(); ++i) {
    details_->shown[i].spell(matched, line.details[i]);
    line.cells.emplace_back(line.details[i]);
  }
  line.words.clear();
  if (request.with_words) list_words(data, {begin, end}, matched, hits_.longest, first_word, line);
}

}  // namespace wordwarp::concord
