#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/documents/sink.hpp"

namespace wordwarp::text {

/// A `<w>` or a `<pc>` while it is read. Its attributes become layers, and any `<w>` inside it are
/// the words of a contraction.
class XmlToken {
 public:
  explicit XmlToken(DocumentSink& sink) : sink_(&sink) {}

  void start(std::string_view name, const Metadata& attributes);
  void start_inner_word(const Metadata& attributes);
  void end_inner_word() { is_in_inner_word_ = false; }
  void characters(std::string_view text);
  /// Takes back the spaces before a line break that parts no words.
  void rejoin();
  void finish(SentenceMark mark);
  /// Text outside any token has its own spaces.
  void forget_last() { follows_word_ = false; }

 private:
  struct Word {
    Metadata attributes;
    std::string text;
  };

  void add_labels(std::string_view text, const Metadata& attributes, bool is_inner);
  /// Adds the features of `msd`, and returns the universal tag that may stand among them.
  std::string_view add_features(std::string_view description);

  DocumentSink* sink_;
  Word whole_;
  std::vector<Word> inner_;
  Labels labels_;
  bool is_word_ = false;
  bool is_in_inner_word_ = false;
  bool follows_word_ = false;
  /// The BNC writes each space inside the token before it.
  bool file_has_own_spaces_ = false;
};

}  // namespace wordwarp::text
