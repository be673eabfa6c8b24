/* Options, the environment, streams in memory, random numbers, signals, locks and the newer string functions. */
#include "seeded.h"
#include <fenv.h>
#include <getopt.h>
#include <libgen.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <strings.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

static Random seeds;

static void options(void) {
    static int flag;
    static const struct option known[] = {{"all", no_argument, 0, 'a'}, {"also", no_argument, &flag, 7}, {"bytes", required_argument, 0, 'b'},
                                          {"colour", optional_argument, 0, 'c'}, {0}};
    char words[7][24], *list[8] = {"name"};
    int count = 1 + below(&seeds, 7), kind = below(&seeds, 3), found, index = -1;
    for (int at = 1; at < count; at++) {
        compose(&seeds, words[at], "-|-|--|--", 1);
        compose(&seeds, strchr(list[at] = words[at], 0), "a|al|all|also|b|by|c|colour|=|x|:", 2);
        printf("'%s' ", list[at]);
    }
    const char *letters = (const char *[]){"ab:c::", "+ab:c::", "-ab:c::", ":ab:c::"}[below(&seeds, 4)];
    printf("%s %d:", letters, kind);
    optind = opterr = flag = 0;
    while ((found = kind ? (kind == 1 ? getopt_long : getopt_long_only)(count, list, letters, known, &index) : getopt(count, list, letters)) != -1)
        printf(" %d/%s/%d/%d/%d/%d", found, optarg ? optarg : "-", optind, found == '?' || found == ':' ? optopt : 0, index, flag);
    for (int at = 1; at < count; at++) printf(at == optind ? " |%s" : " %s", list[at]);
    puts("");
}

static void environment(void) {
    static char *const settings[] = {"A=put", "AB=", "B"};
    char name[8], value[8];
    compose(&seeds, name, "A|A|B|=", 2), compose(&seeds, value, "x|=", 3);
    int kind = below(&seeds, 4);
    SHOW(kind < 2 ? setenv(name, value, kind) : kind == 2 ? unsetenv(name) : putenv(settings[below(&seeds, 3)]));
    for (char **entry = environ; *entry; entry++) printf("{%s}", *entry);
    printf("%s\n", getenv("A") ? getenv("A") : "unset");
}

static void strings(void) {
    char text[40], other[16], copy[40] = {0}, *end;
    compose(&seeds, text, "/|/|.|a|Ab|bA", 8), compose(&seeds, other, "a|B", 3);
    size_t size = below(&seeds, 12);
    printf("'%s' %ld %ld %ld", text, place(strcasestr(text, other), text), place(strchrnul(text, 'b'), text), place(memrchr(text, '/', strlen(text)), text));
    printf(" %ld", place(stpncpy(copy, text, size), copy)), printf(" %ld", place(mempcpy(copy, other, strlen(other)), copy));
    printf(" %ld", place(memccpy(copy, text, '.', strlen(text)), copy)), explicit_bzero(copy + 1, 2), printf(" %u", digest(copy, 40));
    printf(" %s", dirname(strcpy(copy, text))), printf(" %s", basename(strcpy(copy, text)));
    printf(" %d %d %s\n", ffsl(1L << size * 5), ffsll(size), strerror_r(size * 13, copy, sizeof copy));
}

static void in_memory(void) {
    char fixed[24] = "0123456789", got[8], *grown;
    size_t size;
    const char *mode = (const char *[]){"r", "w", "a", "r+", "w+"}[below(&seeds, 5)];
    FILE *bounded = fmemopen(fixed, 16, mode), *growing = open_memstream(&grown, &size);
    for (int count = 0; count < 3; count++) {
        fprintf(growing, "%*u", below(&seeds, 3000), below(&seeds, 999));
        fflush(growing), printf("%zu %u ", size, digest(grown, size + 1));
        if (*mode == 'r' && count % 2 == 0) printf("%u ", digest(got, fread(got, 1, below(&seeds, 8), bounded)));
        else if (strcmp(mode, "r")) fprintf(bounded, "%u", below(&seeds, 99));
        fflush(bounded), printf("%s %ld ", mode, ftell(bounded));
        printf("%d ", fseek(bounded, *mode == 'a' ? 0 : below(&seeds, 4), *mode == 'a' ? SEEK_END : SEEK_SET));
    }
    fclose(bounded), fputs("end", growing), fclose(growing);
    printf("%u %s\n", digest(fixed, sizeof fixed), grown + size - 4), free(grown);
}

static void numbers(void) {
    unsigned seed = next(&seeds);
    unsigned short state[3] = {seed, seed >> 7, seed >> 13};
    srandom(seed), srand48(seed);
    printf("%ld ", random()), printf("%d ", rand()), printf("%d ", rand_r(&seed));
    printf("%a ", drand48()), printf("%ld ", lrand48()), printf("%ld ", mrand48());
    printf("%a ", erand48(state)), printf("%ld ", nrand48(state)), printf("%ld\n", jrand48(state));
}

static void handle(int number) { printf("<%d>", number); }
static void handle_and_raise(int number, siginfo_t *about, void *context) {
    printf("<%d %d", number, about->si_signo), raise(SIGUSR2), printf(">");
}

static void signals(void) {
    int number = below(&seeds, 2) ? SIGUSR1 : SIGUSR2;
    sigset_t set, old;
    sigfillset(&set), SHOW(sigdelset(&set, below(&seeds, 3) * 40)), sigemptyset(&set), sigaddset(&set, number);
    struct sigaction action = {.sa_sigaction = handle_and_raise, .sa_flags = SA_SIGINFO};
    if (below(&seeds, 2)) sigaddset(&action.sa_mask, SIGUSR2);
    switch (below(&seeds, 5)) {
    case 0: SHOW(signal(number, below(&seeds, 3) ? handle : SIG_IGN) == handle); break;
    case 1: SHOW(sigaction(SIGUSR1, &action, 0)), SHOW(sigaction(SIGKILL, &action, 0)); break;
    case 2: SHOW(sigprocmask(below(&seeds, 4), &set, memset(&old, 0, sizeof old))), SHOW(sigismember(&old, SIGUSR1)); break;
    default: SHOW(raise(number));
    }
}

static void once(void) { puts("once"); }

static void locks(void) {
    static pthread_once_t first = PTHREAD_ONCE_INIT;
    pthread_mutexattr_t kind;
    pthread_mutex_t mutex;
    pthread_cond_t condition;
    pthread_key_t key;
    pthread_once(&first, once), pthread_mutexattr_init(&kind);
    SHOW(pthread_mutexattr_settype(&kind, below(&seeds, 2) ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_ERRORCHECK));
    SHOW(pthread_mutex_init(&mutex, &kind) + pthread_mutexattr_destroy(&kind) + pthread_cond_init(&condition, 0));
    for (int count = 0; count < 6; count++)
        printf("%d ", (int (*[])(pthread_mutex_t *)){pthread_mutex_lock, pthread_mutex_trylock, pthread_mutex_unlock}[below(&seeds, 3)](&mutex));
    while (!pthread_mutex_unlock(&mutex)) {}
    SHOW(pthread_cond_wait(&condition, &mutex)), pthread_mutex_lock(&mutex);
    SHOW(pthread_cond_timedwait(&condition, &mutex, &(struct timespec){1, 0})), SHOW(pthread_mutex_destroy(&mutex));
    SHOW(pthread_cond_signal(&condition) + pthread_cond_broadcast(&condition) + pthread_cond_destroy(&condition));
    SHOW(pthread_key_create(&key, 0)), SHOW(pthread_getspecific(key)), SHOW(pthread_setspecific(key, &key));
    SHOW(pthread_getspecific(key) == &key), SHOW(pthread_key_delete(key)), SHOW(!pthread_equal(pthread_self(), pthread_self()));
}

int main(int argc, char **argv) {
    seeds = seeded(argv);
    signal(SIGUSR1, handle), signal(SIGUSR2, handle);
    for (int round = 0; round < 150; round++) options(), options(), environment(), strings(), signals();
    for (int round = 0; round < 12; round++) in_memory(), numbers(), locks();

    struct timeval before, after;
    struct tms spent;
    unsigned char noise[2][257];
    gettimeofday(&before, 0), SHOW(usleep(3000) + sleep(0) + sched_yield()), gettimeofday(&after, 0);
    timersub(&after, &before, &after);
    SHOW(after.tv_sec || after.tv_usec >= 3000), SHOW(labs(before.tv_sec - time(0)) < 100), SHOW(times(&spent) >= 0 && spent.tms_cutime == 0);
    SHOW(getentropy(noise[0], 257)), SHOW(getentropy(noise[0], 256) + getentropy(noise[1], 256)), SHOW(!memcmp(noise[0], noise[1], 256));
    SHOW(sysconf(_SC_PAGESIZE)), SHOW(sysconf(_SC_CLK_TCK)), SHOW(sysconf(-5)), SHOW(getpid() > 0), SHOW(reallocarray(0, -1, 2));
    tzset();

    fenv_t modes;
    fexcept_t flags;
    SHOW(fegetround() == FE_TONEAREST), SHOW(fesetround(FE_TONEAREST)), SHOW(fegetenv(&modes) + feholdexcept(&modes));
    SHOW(feclearexcept(FE_ALL_EXCEPT) + feraiseexcept(0) + fegetexceptflag(&flags, 0) + fesetexceptflag(&flags, 0));
    SHOW(fetestexcept(0) + feupdateenv(&modes) + fesetenv(FE_DFL_ENV));
}
