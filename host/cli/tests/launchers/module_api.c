/* Does what its arguments say, through HIP's module API. It knows nothing of wavelibc. */
#define _GNU_SOURCE
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int hipSetDevice(int), hipDeviceSynchronize(void), hipStreamSynchronize(void *);
int hipEventCreate(void **), hipEventRecord(void *, void *), hipEventSynchronize(void *), hipEventQuery(void *);
int hipModuleLoad(void **, const char *), hipModuleUnload(void *), hipModuleGetFunction(void **, void *, const char *);
int hipModuleLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **, void **);

/* No exit handler runs, so nothing can be delivered afterwards. */
#define CHECK(call) \
    for (int status = call; status;) puts("failed"), fflush(stdout), fprintf(stderr, "%s: %d\n", #call, status), _exit(99)
#define IS(name) (!strcmp(command, name))

static void *modules[2];
static int gpu;
/* A launch that is repeated looks its kernel up once. */
static char **last_launch;

/* Counts those whose name starts so. The runtime starts others when it likes. */
static int threads(const char *prefix) {
    glob_t names;
    int count = 0;
    glob("/proc/self/task/*/comm", 0, NULL, &names);
    for (char **path = names.gl_pathv; *path; path++) {
        char name[32];
        FILE *file = fopen(*path, "r");
        if (!file) continue;
        count += fgets(name, sizeof name, file) && !strncmp(name, prefix, strlen(prefix));
        fclose(file);
    }
    globfree(&names);
    return count;
}

/* Runs up to `end`, and returns the words after it. */
static char **run(char **word) {
    for (const char *command; *word && strcmp(command = *word++, "end");) {
        if IS("gpu") {
            CHECK(hipSetDevice(gpu = atoi(*word++)));
        } else if IS("load") {
            CHECK(hipModuleLoad(&modules[gpu], *word++));
            last_launch = NULL;
        } else if IS("unload") {
            CHECK(hipModuleUnload(modules[gpu]));
        } else if IS("launch") { /* KERNEL GRID BLOCK ARGUMENT ARGUMENT */
            static void *kernel;
            unsigned long first = atoi(word[3]), second = atoi(word[4]);
            void *arguments[] = {&first, &second};
            if (word != last_launch) CHECK(hipModuleGetFunction(&kernel, modules[gpu], word[0]));
            last_launch = word;
            CHECK(hipModuleLaunchKernel(kernel, atoi(word[1]), 1, 1, atoi(word[2]), 1, 1, 0, NULL, arguments, NULL));
            word += 5;
        } else if IS("sync") {
            CHECK(hipDeviceSynchronize());
        } else if IS("stream") {
            CHECK(hipStreamSynchronize(NULL));
        } else if (IS("event") || IS("poll")) {
            void *event;
            CHECK(hipEventCreate(&event));
            CHECK(hipEventRecord(event, NULL));
            if IS("event") CHECK(hipEventSynchronize(event));
            else while (hipEventQuery(event)) usleep(100);
        } else if IS("say") {
            puts(*word++);
        } else if IS("read") { /* With C's stdin. */
            char line[80];
            printf("host %s", fgets(line, sizeof line, stdin));
        } else if IS("system") {
            fflush(stdout), system(*word++);
        } else if IS("sleep") {
            sleep(atoi(*word++));
        } else if IS("_exit") {
            _exit(0);
        } else if IS("threads") { /* PREFIX EXPECTED. One that was started or joined takes a moment to show it. */
            for (int tries = 1000; tries-- && threads(word[0]) != atoi(word[1]);) usleep(10000);
            printf("threads %d\n", threads(word[0]));
            word += 2;
        } else if IS("clock") {
            struct timespec now;
            clock_gettime(CLOCK_MONOTONIC, &now);
            printf("%ld.%09ld\n", now.tv_sec, now.tv_nsec);
        } else if IS("fork") { /* The child exits, or aborts. */
            int aborts = !strcmp(*word++, "abort");
            fflush(stdout);
            if (fork() == 0) aborts ? abort() : exit(0);
            wait(NULL);
        } else if IS("repeat") {
            char **body = word + 1;
            for (int count = atoi(*word); count--;) word = run(body);
        } else {
            fprintf(stderr, "unknown command %s\n", command);
            exit(99);
        }
    }
    return word;
}

int main(int count, char **words) {
    (void)count;
    run(words + 1);
    return 0;
}
