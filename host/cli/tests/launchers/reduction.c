/* An ordinary OpenMP program. It knows nothing of wavelibc. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    long digits = 0, on_host = 0;
    double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : digits, sum, on_host)
    for (int i = 0; i < 1000; i++) {
        char *text = malloc(32);
        digits += snprintf(text, 32, "%.2f", i * i / 4.0);
        sum += strtod(text, NULL);
        on_host += omp_is_initial_device();
        if (i == 421) printf("square %d is %s, in %zu bytes\n", i, text, strlen(text));
        free(text);
    }
    printf("%ld digits, with a sum of %.2f\n", digits, sum);
    fprintf(stderr, "%ld on the host\n", on_host);
}
