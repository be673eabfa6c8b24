#include <stdio.h>

#include "words.h"

int main(int count, char **arguments) {
    char text[200] = {0};
    FILE *file = count > 1 ? fopen(arguments[1], "r") : NULL;
    if (!file || !fread(text, 1, sizeof text - 1, file)) return 3;
    printf("%zu words, %s, %.4f\n", words_count(text), words_longest(text), words_spread(text));
}
