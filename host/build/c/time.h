/* wavelibc's <time.h>. */
#ifndef WAVELIBC_TIME_H
#define WAVELIBC_TIME_H

#include <features.h>

#define __need_size_t
#define __need_NULL
#include <stddef.h>

#define CLOCKS_PER_SEC ((clock_t)1000000)
#if __WAVELIBC_C >= 2011
#define TIME_UTC 1
#endif

typedef long time_t;
typedef long clock_t;

#if __WAVELIBC_REALTIME
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
typedef int clockid_t;
#endif

#if __WAVELIBC_C >= 2011 || __WAVELIBC_REALTIME
struct timespec {
    time_t tv_sec;
    long tv_nsec;
};
#endif

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
#if __WAVELIBC_DEFAULT
    long tm_gmtoff;
    const char *tm_zone;
#else
    long __tm_gmtoff;
    const char *__tm_zone;
#endif
};

#ifdef __cplusplus
extern "C" {
#endif
/* Generated from builtins/src/libc/time/clocks.rs builtins/src/libc/time/calendar.rs builtins/src/libc/time/text.rs */
time_t time(time_t *);
clock_t clock(void);
double difftime(time_t, time_t);
struct tm *gmtime(const time_t *);
struct tm *localtime(const time_t *);
time_t mktime(struct tm *);
size_t strftime(char *, size_t, const char *, const struct tm *);
char *asctime(const struct tm *);
char *ctime(const time_t *);
#if __WAVELIBC_C >= 2011
int timespec_get(struct timespec *, int);
#endif
#if __WAVELIBC_C >= 2023 || __WAVELIBC_DEFAULT
time_t timegm(struct tm *);
#endif
#if __WAVELIBC_C >= 2023 || __WAVELIBC_POSIX
struct tm *gmtime_r(const time_t *, struct tm *);
struct tm *localtime_r(const time_t *, struct tm *);
#endif
#if __WAVELIBC_REALTIME
int clock_gettime(clockid_t, struct timespec *);
int nanosleep(const struct timespec *, struct timespec *);
#endif
/* End of what is generated. */
#ifdef __cplusplus
}
#endif

#endif
