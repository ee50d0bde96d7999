#include <wordwarp/error.hpp>
#include <wordwarp/train.hpp>

#include <array>
#include <iostream>

int main(int argc, char** argv) {
  try {
    const std::array<std::string, 1> paths{argc > 1 ? argv[1] : "-"};
    const wordwarp::Vectors vectors =
        wordwarp::train(wordwarp::Corpus::read(paths), {.dim = 7}).vectors;
    std::cout << vectors.size() << " words of " << vectors.dim() << '\n';
    return 0;
  } catch (const wordwarp::InputError& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
