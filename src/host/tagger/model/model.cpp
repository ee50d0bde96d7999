#include "tagger/model/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/bytes.hpp"
#include "base/digest.hpp"
#include "io/container.hpp"
#include "io/container_writer.hpp"
#include "text/documents/lines.hpp"
#include "text/tables/cells.hpp"
#include "text/unicode.hpp"

namespace wordwarp::tagger {
namespace {

constexpr io::FileKind kTaggerKind{
    4, 2, "a tagger", "make one with `gpu_concord train-tagger`", {}};

class Writer {
 public:
  explicit Writer(OutputFile& file) : out_(file, kTaggerKind) {}

  void bytes(const std::string& name, std::string_view all) {
    out_.begin_section(name);
    out_.add_section(all);
  }
  template <typename Lines>
  void lines(const std::string& name, const Lines& all) {
    std::string text;
    for (std::size_t i = 0; i < all.size(); ++i) text.append(all[i]).append("\n");
    bytes(name, text);
  }
  void rewriter(const std::string& name, const Rewriter& own) {
    lines(name + ".keys", own.keys.words());
    lines(name + ".results", own.results_of_keys);
    std::vector<std::string> edits(own.edits.size());
    std::ranges::transform(own.edits, edits.begin(), &Edit::stored);
    lines(name + ".edits", edits);
    bytes(name + ".weights", base::bytes_of(own.weights.rows()));
  }
  void finish() { out_.finish(); }

 private:
  io::ContainerWriter out_;
};

/// No stored value is trusted, since a checksum shows only that nothing changed by accident.
class Reader {
 public:
  Reader(const std::string& path, const Context& context) : file_(path, kTaggerKind) {
    file_.verify(context);
  }

  [[nodiscard]] const std::string& digest() const { return digest_; }

  void require(bool is_sound, const std::string& name) const {
    if (!is_sound) file_.throw_damaged("its section " + name);
  }

  /// `signs` are the controls that a line may hold.
  base::WordList lines(const std::string& name, std::string_view signs = "") {
    std::string_view text = bytes(name);
    const auto is_stray = [&](char byte) {
      return text::is_control(byte) && byte != '\n' && signs.find(byte) == std::string_view::npos;
    };
    require(text::is_utf8(text) && std::ranges::none_of(text, is_stray), name);
    base::WordList all;
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
         text.remove_prefix(end + 1))
      all.push_back(text.substr(0, end));
    return all;
  }

  base::WordTable table(const std::string& name) {
    const base::WordList all = lines(name);
    base::WordTable table;
    for (std::size_t i = 0; i < all.size(); ++i) require(table.intern(all[i]) == i, name);
    return table;
  }

  template <typename T>
  std::vector<T> values(const std::string& name, std::optional<std::size_t> count = {}) {
    const std::span<const T> all = base::values_in<T>(bytes(name));
    require(!count || all.size() == count, name);
    return {all.begin(), all.end()};
  }

  Weights weights(const std::string& name) {
    const std::span<const WeightRow> rows = base::values_in<WeightRow>(bytes(name));
    const auto bits = static_cast<unsigned>(std::bit_width(rows.size() / 4));
    require(bits > 0 && bits <= Weights::kMostBits && rows.size() == (2U << bits) + 1, name);
    Weights weights(bits);
    std::ranges::copy(rows, weights.rows().begin());
    weights.prepare();
    return weights;
  }

  void rewriter(const std::string& name, std::string signs, Rewriter& own) {
    own.keys = table(name + ".keys");
    own.results_of_keys = lines(name + ".results", signs);
    require(own.results_of_keys.size() == own.keys.size(), name + ".results");
    const base::WordList edits = lines(name + ".edits", signs += '\t');
    for (std::size_t i = 0; i < edits.size(); ++i) {
      const std::optional<Edit> edit = Edit::parse(edits[i]);
      require(edit.has_value(), name + ".edits");
      own.edits.push_back(edit.value_or(Edit()));
    }
    own.weights = weights(name + ".weights");
    own.prepare();
  }

 private:
  std::string_view bytes(const std::string& name) {
    const std::string_view all = file_.section(name);
    digest_ = base::digest_of(digest_ + base::digest_of(all));
    return all;
  }

  io::Container file_;
  std::string digest_;
};

}  // namespace

void Model::prepare() {
  tagset.tags = static_cast<std::uint32_t>(upos_names.size());
  for (unsigned tag = 0; tag < tagset.tags; ++tag) {
    tagset.xpos_classes[tag] = static_cast<std::uint32_t>(xpos_names[tag].size());
    std::ranges::copy(pair_weights.view().find(key_of(kTransitionKind, tag)).weights,
                      std::begin(tagset.transitions[tag]));
  }
}

void Model::save(OutputFile& file) const {
  Writer out(file);
  out.lines("source", std::array{source});
  std::vector<std::string> tags(upos_names.size());
  for (std::size_t tag = 0; tag < tags.size(); ++tag)
    tags[tag] = fmt::format("{}\t{}", upos_names[tag], fmt::join(xpos_names[tag], "\t"));
  out.lines("tags", tags);
  out.lines("words", lexicon.words.words());
  out.bytes("words.counts", base::bytes_of(lexicon.counts));
  out.bytes("words.sure", base::bytes_of(lexicon.sure_tags));
  out.lines("clustered", lexicon.clustered_words.words());
  out.bytes("clustered.clusters", base::bytes_of(lexicon.clusters));
  out.bytes("words.weights", base::bytes_of(word_weights.rows()));
  out.bytes("pairs.weights", base::bytes_of(pair_weights.rows()));
  out.bytes("xpos.weights", base::bytes_of(xpos_weights.rows()));
  out.bytes("cuts.weights", base::bytes_of(cut_weights.rows()));
  out.bytes("cuts.sure", base::bytes_of(sure_cuts));
  out.rewriter("contractions", contractions);
  out.rewriter("lemmas", lemmas);
  out.finish();
}

std::shared_ptr<const Model> Model::load(const std::string& path, const Context& context) {
  Reader in(path, context);
  auto model = std::make_shared<Model>();
  const base::WordList source = in.lines("source");
  in.require(source.size() == 1, "source");
  model->source = source[0];
  const base::WordList tags = in.lines("tags", "\t");
  in.require(tags.size() > 0 && tags.size() <= kMostTags, "tags");
  std::vector<std::string_view> names;
  for (std::size_t tag = 0; tag < tags.size(); ++tag) {
    text::split_at_tabs(tags[tag], names);
    in.require(names.size() > 1 && names.size() <= 1 + kMostXposClasses, "tags");
    model->upos_names.emplace_back(names[0]);
    model->xpos_names.emplace_back(names.begin() + 1, names.end());
  }
  Lexicon& lexicon = model->lexicon;
  lexicon.tags = tags.size();
  lexicon.words = in.table("words");
  lexicon.counts = in.values<std::uint16_t>("words.counts", lexicon.words.size() * tags.size());
  lexicon.sure_tags = in.values<Tags>("words.sure", lexicon.words.size());
  for (const auto [upos, xpos] : lexicon.sure_tags)
    in.require(upos >= tags.size() || xpos < model->xpos_names[upos].size(), "words.sure");
  lexicon.prepare();
  lexicon.clustered_words = in.table("clustered");
  lexicon.clusters =
      in.values<Lexicon::Clusters>("clustered.clusters", lexicon.clustered_words.size());
  model->word_weights = in.weights("words.weights");
  model->pair_weights = in.weights("pairs.weights");
  model->xpos_weights = in.weights("xpos.weights");
  model->cut_weights = in.weights("cuts.weights");
  model->sure_cuts = in.values<std::uint32_t>("cuts.sure");
  in.rewriter("contractions", {kWordBreak}, model->contractions);
  in.rewriter("lemmas", "", model->lemmas);
  model->digest = in.digest();
  model->prepare();
  return model;
}

}  // namespace wordwarp::tagger
