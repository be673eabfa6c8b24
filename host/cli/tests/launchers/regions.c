/* OpenMP regions that start in one thread, with glibc's headers in force. */
#define _GNU_SOURCE
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static int compare(const void *left, const void *right) { return *(const int *)left - *(const int *)right; }

int main(void) {
    int count = 0, bins[4] = {0};
    double sum = 0;
#pragma omp target map(tofrom : count, sum, bins)
    {
        int sorted[5] = {4, 2, 5, 1, 3}, scanned, shared = 0;
        qsort(sorted, 5, sizeof *sorted, compare);
        sscanf("77", "%d", &scanned);
        strtol("9999999999999999999999", NULL, 10);
        int error = errno;
        fprintf(stdout, "%d %c %d %d %d %.6f", sorted[4], toupper('q'), !!isalpha(scanned), scanned, error, sin(sorted[1]));
        putchar('\n');
#pragma omp parallel num_threads(64)
        {
#pragma omp atomic
            count++;
#pragma omp critical
            shared += 10;
#pragma omp parallel num_threads(1)
            puts("inner");
        }
#pragma omp parallel for reduction(+ : sum) schedule(dynamic)
        for (int i = 0; i < 300; i++) {
            sum += i;
#pragma omp atomic
            bins[i % 4]++;
        }
        unsigned long order = 0;
#pragma omp parallel for ordered schedule(guided)
        for (unsigned long i = 0; i < 9; i++) {
#pragma omp ordered
            order = order * 10 + i;
        }
        int last = 0;
#pragma omp parallel for lastprivate(last) reduction(+ : sum) schedule(dynamic, 7)
        for (int i = 1000; i > 3; i -= 3) {
            last = i;
#pragma omp parallel for reduction(+ : sum) schedule(runtime)
            for (int j = 0; j < i % 5; j++) sum += j;
        }
        printf("order %lu, last %d\n", order, last);
        printf("shared %d\n", shared);
        assert(shared == 640);
    }
#pragma omp target teams num_teams(3) reduction(+ : count)
    {
        int own = omp_get_team_num();
#pragma omp parallel for reduction(+ : own)
        for (int i = 0; i < 10; i++) own += i;
        count += own;
    }
    printf("%d %g %d\n", count, sum, bins[3]);
}
