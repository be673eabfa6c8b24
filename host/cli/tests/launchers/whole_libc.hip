// A kernel that uses the libc beside a host half that uses glibc. As plain C++, the CPU runs both.
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#else
#define __global__
#endif

__global__ void show(int given) {
    char *text = (char *)malloc(8);
    snprintf(text, 8, "%d %s", given, "x");
    text = (char *)realloc(text, 100);
    std::strcat(text, " 1.5");
    int *scanned = new int;
    sscanf(text, "%d", scanned);
    fprintf(stdout, "%s %zu %d %g %c\n", text, strlen(text), *scanned, strtod(std::strrchr(text, ' '), nullptr), toupper('a'));
    delete scanned;
    free(text);
    strtol("999999999999999999999999", nullptr, 10);
    int (*volatile print)(const char *, ...) = printf;
    print("%d %d\n", given, errno);
    FILE *file = tmpfile();
    fputs("in a file", file);
    rewind(file);
    char line[20];
    puts(fgets(line, sizeof line, file));
}

int main() {
    std::cout << "before" << std::endl;
#ifdef __HIP__
    show<<<1, 1>>>(5);
    return hipDeviceSynchronize();
#else
    show(5);
#endif
}
