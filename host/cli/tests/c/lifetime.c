#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *volatile word;

__attribute__((constructor)) static void make(void) {
    word = strdup("kept");
    puts("made");
}

__gpu_kernel void use(void) { printf("used: %s\n", word); }

__attribute__((destructor)) static void drop(void) {
    printf("dropped: %s\n", word);
    free(word);
}
