#include <cstring>

#include "words.h"

int main() { return words_count("a b") != 2 || std::strcmp(words_longest("to be sure"), "sure"); }
