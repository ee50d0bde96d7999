#include "wordwarp/triples.hpp"

#include <nanobind/stl/pair.h>

#include "bindings/bindings.hpp"
#include "bindings/runner.hpp"
#include "triples/sparql/syntax/query.hpp"

namespace wordwarp::python {
namespace {

LoadSummary load_files(const std::vector<Path>& paths, const Path& store,
                       const StoreOptions& options, unsigned threads) {
  return Runner(threads).run([&](const Context& context) {
    return TripleStore::load(to_strings(paths), store, options, context);
  });
}

LoadSummary load_vectors(const Vectors& vectors, const VectorFacts& facts, const Path& store,
                         const StoreOptions& options, unsigned threads) {
  return Runner(threads).run([&](const Context& context) {
    return TripleStore::load(vectors, facts, store, options, context);
  });
}

nb::str text_from(unsigned threads,
                  const std::function<void(const TextSink&, const Context&)>& job) {
  std::string text;
  Runner(threads).run(
      [&](const Context& context) { job([&](std::string_view more) { text += more; }, context); });
  return to_str(text);
}

nb::str query(const TripleStore& store, const std::string& sparql, unsigned threads) {
  return text_from(threads, [&](const TextSink& sink, const Context& context) {
    store.query(sparql, ResultFormat::kTsv, sink, context);
  });
}

/// Returns whether the query is an ASK, and the names of the columns that it computes.
std::pair<bool, std::vector<std::string>> shape_of_query(const std::string& sparql) {
  const triples::Query parsed = triples::parse_sparql(sparql);
  std::vector<std::string> computed;
  for (const auto* assignments : {&parsed.computed_keys, &parsed.assignments}) {
    for (const triples::Assignment& one : *assignments)
      computed.push_back(parsed.variables[one.variable]);
  }
  return {parsed.is_ask, computed};
}

nb::str subgraph(const TripleStore& store, const std::string& node, std::uint64_t hops,
                 Direction direction, unsigned threads) {
  return text_from(threads, [&](const TextSink& sink, const Context& context) {
    store.subgraph(node, hops, direction, sink, context);
  });
}

void export_to(const TripleStore& store, const Path& path, const Path& own, bool is_chatscript,
               unsigned threads) {
  Runner(threads).run([&](const Context& context) {
    OutputFile file(path, to_strings({own}));
    const TextSink sink = [&](std::string_view text) { file.write(text); };
    if (is_chatscript) {
      store.write_chatscript(sink, context);
    } else {
      store.write_ntriples(sink, context);
    }
    file.commit();
  });
}

}  // namespace

void bind_triples(nb::module_& module) {
  nb::enum_<TripleFormat>(module, "TripleFormat")
      .value("auto", TripleFormat::kAuto)
      .value("ntriples", TripleFormat::kNTriples)
      .value("turtle", TripleFormat::kTurtle)
      .value("tsv", TripleFormat::kTsv);
  nb::enum_<Direction>(module, "Direction")
      .value("both", Direction::kBoth)
      .value("out", Direction::kOut)
      .value("in_", Direction::kIn);
  nb::class_<StoreOptions>(module, "StoreOptions")
      .def(nb::init<>())
      .def_rw("format", &StoreOptions::format)
      .def_rw("encoding", &StoreOptions::encoding)
      .def_rw("memory_bytes", &StoreOptions::memory_bytes)
      .def_rw("placement", &StoreOptions::placement);
  nb::class_<VectorFacts>(module, "VectorFacts")
      .def(nb::init<>())
      .def_rw("neighbours", &VectorFacts::neighbours)
      .def_rw("min_cosine", &VectorFacts::min_cosine)
      .def_rw("clusters", &VectorFacts::clusters)
      .def_rw("seed", &VectorFacts::seed);
  nb::class_<LoadSummary>(module, "LoadSummary")
      .def(nb::init<>())
      .def_rw("read", &LoadSummary::read)
      .def_rw("added", &LoadSummary::added);
  nb::class_<TripleStore>(module, "TripleStore")
      .def_static("open", [](const Path& path) { return TripleStore::open(path); })
      .def_static("load_files", load_files)
      .def_static("load_vectors", load_vectors)
      .def("size", &TripleStore::size)
      .def_static("shape_of_query", shape_of_query)
      .def("query", query)
      .def("subgraph", subgraph)
      .def("export", export_to);
}

}  // namespace wordwarp::python
