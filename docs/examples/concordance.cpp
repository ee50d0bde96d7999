// Indexes a file or a folder, and prints a word's first lines and its strongest collocates.

#include <wordwarp/concordance.hpp>
#include <wordwarp/error.hpp>
#include <wordwarp/lists.hpp>

#include <iostream>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: concordance CORPUS WORD\n";
    return 2;
  }
  try {
    const std::vector<std::string> paths{argv[1]};
    const auto index = wordwarp::Index::open_cached(paths);
    const wordwarp::Query query{.words = argv[2]};
    const auto print = [](std::string_view text) { std::cout << text; };

    const auto lines = wordwarp::Concordance::search(index, query, {.keys = "R1", .limit = 5});
    std::cout << lines.hits() << " hits\n";
    lines.write(print, {.format = wordwarp::LineFormat::kText});
    wordwarp::List::collocates(index, query, {}, {.limit = 5})
        .write(print, wordwarp::LineFormat::kText);
  } catch (const wordwarp::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
