/* Compiles the case in CASE_FILE for OpenMP's device. */
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#pragma omp begin declare target
#include CASE_FILE
#pragma omp end declare target
