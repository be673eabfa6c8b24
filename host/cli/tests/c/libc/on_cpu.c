/* Linked into the CPU's copy of each program. */
#include <locale.h>

__attribute__((constructor(101))) static void use_utf8(void) { setlocale(LC_ALL, "C.UTF-8"); }
