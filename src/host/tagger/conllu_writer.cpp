#include "tagger/conllu_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "text/tables/cells.hpp"
#include "text/tokens/sentence_breaks.hpp"
#include "wordwarp/wording.hpp"

namespace wordwarp::tagger {
namespace {

/// Counts the words of the first token, which are several if it is a contraction.
std::size_t words_in_token(std::span<const text::GivenToken> words) {
  std::size_t count = 1;
  while (words[0].starts_contraction && count < words.size() &&
         words[count].token.begin == words[count].token.end)
    ++count;
  return count;
}

std::string_view written(const text::Chunk& chunk, const text::GivenToken& word) {
  return word.starts_contraction ? word.token.in(chunk.text())
                                 : chunk.labels.value(word.first_label);
}

}  // namespace

void ConlluText::append_cell(std::string_view cell) {
  const std::size_t begin = text_.size();
  text_ += cell.empty() ? "_" : cell;
  std::ranges::replace_if(std::span(text_).subspan(begin), text::is_control, ' ');
}

void ConlluText::take(const text::Chunk& chunk) {
  text_.clear();
  gaps_.clear();
  sentences_ = next_document_ = next_edge_ = 0;
  layers_.clear();
  for (const std::string_view name : {"word", "lemma", "pos", "xpos", "feats", "head", "deprel"})
    layers_.push_back(chunk.find_layer(name).value_or(UINT16_MAX));
  const std::span<const text::GivenToken> all = chunk.given;
  for (std::size_t first = 0, end = 1; first < all.size(); ++end) {
    if (end < all.size() && all[end].mark != text::SentenceMark::kStarts) continue;
    const text::Token gap{first > 0 ? all[first - 1].token.end : 0, all[first].token.begin};
    write_comments(chunk, all[first],
                   text::ends_paragraph(gap.in(chunk.text()), SentenceUnit::kParagraph));
    write_sentence(chunk, all.subspan(first, end - first));
    ++sentences_;
    first = end;
  }
}

void ConlluText::write_comment(std::string_view key, std::string_view value) {
  text_.append("# ").append(key).append(" = ");
  append_cell(value);
  text_ += '\n';
}

void ConlluText::write_document(const text::DocumentStart& document) {
  const auto id = std::ranges::find(document.metadata, "id", &text::Metadata::value_type::first);
  write_comment("newdoc id", id != document.metadata.end() ? id->second : printable(document.name));
  for (const auto& [field, value] : document.metadata) {
    if (field != "id" && !value.empty()) write_comment("meta::" + text::to_name(field), value);
  }
}

void ConlluText::write_comments(const text::Chunk& chunk, const text::GivenToken& first,
                                bool starts_paragraph) {
  for (; next_document_ < chunk.documents.size() &&
         chunk.documents[next_document_].offset <= first.token.begin;
       ++next_document_) {
    write_document(chunk.documents[next_document_]);
    starts_paragraph = true;
  }
  if (starts_paragraph) text_ += "# newpar\n";
  bool has_id = false;
  for (; next_edge_ < chunk.edges.size() && chunk.edges[next_edge_].offset <= first.token.begin;
       ++next_edge_) {
    if (chunk.edges[next_edge_].name != "s") continue;
    for (const auto& [field, value] : chunk.edges[next_edge_].attributes) {
      if (field != "text" && field != "tagger")
        write_comment(field == "id" ? "sent_id" : text::to_name(field), value);
      has_id = has_id || field == "id";
    }
  }
  if (has_id) return;
  gaps_.emplace_back(text_.append("# sent_id = ").size(), sentences_);
  text_ += '\n';
}

void ConlluText::write_sentence(const text::Chunk& chunk, std::span<const text::GivenToken> words) {
  const auto is_glued = [&](std::size_t next) {
    const text::GivenToken* after = words.data() + next;
    return after < std::to_address(chunk.given.end()) && after->token.begin == after[-1].token.end;
  };
  text_ += "# text =";
  for (std::size_t at = 0; at < words.size(); at += words_in_token(words.subspan(at))) {
    if (at == 0 || !is_glued(at)) text_ += ' ';
    append_cell(written(chunk, words[at]));
  }
  text_ += '\n';
  for (std::size_t at = 0, count = 0; at < words.size(); at += count) {
    count = words_in_token(words.subspan(at));
    const std::string_view misc = is_glued(at + count) ? "SpaceAfter=No\n" : "_\n";
    if (count > 1) {
      text_ += fmt::format("{}-{}\t", at + 1, at + count);
      append_cell(written(chunk, words[at]));
      text_.append("\t_\t_\t_\t_\t_\t_\t_\t").append(misc);
    }
    for (std::size_t i = at; i < at + count; ++i) {
      write_word(chunk, words[i], i + 1);
      text_ += count > 1 ? "_\n" : misc;
    }
  }
  text_ += '\n';
}

void ConlluText::write_word(const text::Chunk& chunk, const text::GivenToken& word,
                            std::size_t id) {
  text_ += fmt::format_int(id).c_str();
  for (const text::LayerId layer : layers_) {
    text_ += '\t';
    append_cell(layer == UINT16_MAX ? std::string_view()
                                    : chunk.labels.find(word.first_label, layer));
  }
  text_ += "\t_\t";
}

void ConlluText::append_to(std::string& out, std::uint64_t earlier) const {
  std::size_t copied = 0;
  for (const auto& [offset, sentence] : gaps_) {
    out.append(text_, copied, offset - copied)
        .append(fmt::format_int(earlier + sentence + 1).c_str());
    copied = offset;
  }
  out.append(text_, copied);
}

}  // namespace wordwarp::tagger
