// Trains vectors on a file or a folder, and prints a word's nearest neighbours.

#include <wordwarp/error.hpp>
#include <wordwarp/train.hpp>

#include <iostream>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: vectors CORPUS WORD\n";
    return 2;
  }
  try {
    const std::vector<std::string> paths{argv[1]};
    const wordwarp::Corpus corpus = wordwarp::Corpus::read(paths);
    const wordwarp::Vectors vectors = wordwarp::train(corpus, {.dim = 50, .epochs = 20}).vectors;
    const auto word = vectors.find(argv[2]);
    if (!word) throw wordwarp::InputError("the word is too rare to have a vector");
    for (const auto& [id, cosine] : vectors.nearest(*word, 5))
      std::cout << vectors.word(id) << '\t' << cosine << '\n';
  } catch (const wordwarp::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
