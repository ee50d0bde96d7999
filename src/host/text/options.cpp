#include "wordwarp/options.hpp"

#include "text/collation.hpp"
#include "text/option_names.hpp"

namespace wordwarp {

void text::declare_locale(Options& options, std::string& locale) {
  if (options.find("locale") != nullptr) return;
  Option& option =
      options.text("--locale", "NAME", locale,
                   "Whose alphabet, letter case and elisions, such as pt_BR, tr or fr");
  option.set = [&locale, set = option.set](const Option::Texts& typed) {
    set(typed);
    check_locale(locale);
  };
}

void declare_text(Options& options, TextOptions& text) {
  options.section("Reading text");
  options.choice("--tokenize", text.tokenization, text::tokenization_names(),
                 "Cut at spaces, or by Unicode's word rules");
  options.toggle("--lowercase", text.lowercase, "Write every word in lower case");
  options.choice("--hyphens", text.keep_hyphens, text::hyphen_names(),
                 "Whether \"disse-lhe\" is two words or one");
  options.choice("--digits", text.zero_digits, text::digit_names(), "Whether 1984 becomes 0000");
  options.choice("--sentences", text.sentences, text::sentence_names(),
                 "Whether a line end or a blank line ends a sentence");
  options.text("--encoding", "NAME", text.encoding, "Such as koi8-r [detected]");
  text::declare_locale(options, text.locale);
}

void declare_documents(Options& options, TextOptions& text) {
  declare_text(options, text);
  options.choice("--input-format", text.format, text::input_format_names(),
                 "auto goes by each file's name and first lines");
  options.text("--text-column", "NAME", text.text_column,
               "The CSV column or JSON field that holds the text [found]");
  options.text("--vrt-columns", "NAME,...", text.vertical_columns,
               "Of vertical text, such as word,pos,lemma [found]");
  options.text("--document-tag", "NAME", text.document_tag,
               "The element that is a document [TEI, text or doc]");
  options.text("--tagger", "FILE", text.tagger,
               "Add lemmas and tags with a tagger from train-tagger, or one such as english");
}

}  // namespace wordwarp
