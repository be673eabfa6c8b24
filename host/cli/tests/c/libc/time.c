#include "seeded.h"
#include <time.h>

static void date(const struct tm *t) {
    if (!t) return (void)printf("null, errno %d\n", errno);
    printf("%d-%d-%d %d:%d:%d, days %d %d, %d %ld %s\n", t->tm_year, t->tm_mon, t->tm_mday, t->tm_hour, t->tm_min,
           t->tm_sec, t->tm_wday, t->tm_yday, t->tm_isdst, t->tm_gmtoff, t->tm_zone);
}

static int spread(Random *random, int range) { return (int)below(random, 3 * range) - range; }

int main(int argc, char **argv) {
    char zoned[40];
    SHOW(strftime(zoned, sizeof zoned, "%Z %z", &(struct tm){.tm_zone = "CEST", .tm_gmtoff = 7200})), puts(zoned);
    Random random = seeded(argv);
    for (int round = 0; round < 150; round++) {
        time_t seconds = (int64_t)next(&random) >> (4 + below(&random, 40)), other = (int64_t)next(&random) >> round % 64;
        struct tm own;
        errno = 0;
        date(gmtime(&seconds)), date(localtime(&seconds)), date(gmtime_r(&seconds, &own)), date(localtime_r(&seconds, &own));
        const char *text = ctime(&seconds);
        printf("%s %a\n", text ? text : "null", difftime(seconds, other));

        struct tm odd = {spread(&random, 99), spread(&random, 99), spread(&random, 30), spread(&random, 400),
                         spread(&random, 30), spread(&random, 900), 9, 9, (int)below(&random, 3) - 1}, same = odd;
        fputs(asctime(&odd), stdout);
        char line[26];
        fputs(ctime_r(&(time_t){below(&random, 1 << 30)}, line), stdout), fputs(asctime_r(gmtime(&(time_t){1 << 30}), line), stdout);
        printf("%ld %ld\n", mktime(&odd), timegm(&same));
        date(&odd), date(&same);

        char format[80], out[200];
        compose(&random, format,
                "%a|%A|%b|%B|%c|%C|%d|%D|%e|%F|%g|%G|%h|%H|%I|%j|%m|%M|%n|%p|%r|%R|%s|%S|%t|%T|%u|%U|%V|%w|%W|%x|%X|%y|%Y|%z|%Z|"
                "%%|%%s|%Ey|%Od|%-d|%^a|%14s|%014s|Z| ", 6);
        size_t len = strftime(out, round % 4 ? sizeof out : below(&random, 12), format, round % 2 ? &odd : &same);
        printf("%s: %zu '%.*s'\n", format, len, (int)len, out);
    }

    /* The second argument is the time when the test began. */
    struct timespec start, end, wall;
    time_t began = atol(argv[2]), now;
    clock_t used = clock();
    SHOW(clock_gettime(CLOCK_MONOTONIC, &start));
    SHOW(nanosleep(&(struct timespec){0, 25000000}, 0));
    SHOW(clock_gettime(CLOCK_MONOTONIC, &end));
    SHOW((end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec >= 25000000);
    SHOW(used >= 0 && clock() >= used && CLOCKS_PER_SEC == 1000000);
    SHOW(time(&now) == now && now >= began - 1 && now < began + 7200);
    SHOW(timespec_get(&wall, TIME_UTC)), SHOW(wall.tv_sec >= now && wall.tv_sec < now + 7200), SHOW(timespec_get(&wall, 0));
    SHOW(clock_gettime(99, &end)), SHOW(nanosleep(&(struct timespec){0, 1000000000}, 0));
}
