/* wavelibc's <time.h>. */
#ifndef WAVELIBC_TIME_H
#define WAVELIBC_TIME_H

#include <stddef.h>

#define CLOCKS_PER_SEC ((clock_t)1000000)
#define TIME_UTC 1
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2

typedef long time_t;
typedef long clock_t;
typedef int clockid_t;

struct timespec {
    time_t tv_sec;
    long tv_nsec;
};

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
};

#ifdef __cplusplus
extern "C" {
#endif
/* Generated from builtins/src/libc/time/clocks.rs builtins/src/libc/time/calendar.rs builtins/src/libc/time/text.rs */
int clock_gettime(clockid_t, struct timespec *);
int timespec_get(struct timespec *, int);
time_t time(time_t *);
clock_t clock(void);
double difftime(time_t, time_t);
int nanosleep(const struct timespec *, struct timespec *);
struct tm *gmtime_r(const time_t *, struct tm *);
struct tm *localtime_r(const time_t *, struct tm *);
struct tm *gmtime(const time_t *);
struct tm *localtime(const time_t *);
time_t mktime(struct tm *);
time_t timegm(struct tm *);
size_t strftime(char *, size_t, const char *, const struct tm *);
char *asctime(const struct tm *);
char *ctime(const time_t *);
/* End of what is generated. */
#ifdef __cplusplus
}
#endif

#endif
