/* Another tool for ROCr. */
#include <stdbool.h>
#include <stdio.h>

bool OnLoad(void) {
    fputs("the other tool is loaded\n", stderr);
    return true;
}
