#include <gpuintrin.h>
#include <stdio.h>

__gpu_kernel void by_line(void) {
    char line[80];
    printf("line %s", fgets(line, sizeof line, stdin));
}

__gpu_kernel void by_byte(void) {
    fputs("byte ", stdout);
    while (putchar(getchar()) != '\n') {}
}

/* With a count of 0 it never ends. */
__gpu_kernel void count(unsigned lines) {
    for (unsigned line = 0; line < lines || !lines; line++) printf("number %u\n", line);
}
