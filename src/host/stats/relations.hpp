#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "concord/index/index_data.hpp"
#include "wordwarp/lists.hpp"

/// Finds the tokens that stand in a grammatical relation to a lemma.
namespace wordwarp::stats {

/// Gets the position of a collocate. `hit` is a pattern's match, or else the lemma's own token.
using RelationSink = std::function<void(const std::string& relation, std::uint64_t position,
                                        const concord::Document& hit)>;

class Relations {
 public:
  Relations(const Index& index, const SketchOptions& sketch, const ListOptions& options,
            const Context& context);

  /// Returns how often the lemma occurs.
  std::uint64_t find(const std::string& lemma, const RelationSink& sink);

  /// What finds the relations, for messages: the dependencies, or which grammar.
  [[nodiscard]] const std::string& method() const { return method_; }
  [[nodiscard]] const Execution& execution() const { return execution_; }

 private:
  struct Pattern {
    std::string relation;
    std::string cql;
    std::size_t line;
  };

  void read_grammar(std::string_view text);
  void find_pattern(const Pattern& pattern, const std::string& node, const RelationSink& sink);

  const Index* index_;
  const SketchOptions* sketch_;
  const ListOptions* options_;
  const Context* context_;
  std::string method_;
  /// None if the dependencies are used.
  std::vector<Pattern> patterns_;
  Execution execution_;
};

}  // namespace wordwarp::stats
