/* What a GPU cannot do, each twice, and two functions that glibc 2.36 lacks. Nothing is printed if all is as C and POSIX say. */
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void *work(void *given) { abort(); }

int main(int argc, char **argv) {
    for (int round = 0; round < 2; round++) {
        int ends[2];
        pthread_t thread = 0;
        assert(system(0) == 0 && system("true") == -1 && errno == ENOSYS);
        assert(!popen("true", "r") && pclose(stdin) == -1);
        assert(fork() == -1 && pipe(ends) == -1 && execv("true", argv) == -1 && execvp("true", argv) == -1);
        assert(wait(0) == -1 && waitpid(-1, 0, 0) == -1 && errno == ECHILD);
        assert(pthread_create(&thread, 0, work, 0) == EAGAIN && pthread_join(thread, 0) == ESRCH && pthread_detach(thread) == ESRCH);
        assert(!dlopen("libm.so", RTLD_NOW) && dlerror() && !dlerror() && !dlsym(0, "sin") && dlclose(0));
        assert(ioctl(1, TIOCGWINSZ, &(struct winsize){0}) == -1);
        assert(fesetround(FE_TONEAREST + 0x400) && fegetround() == FE_TONEAREST);
    }
    char text[6] = "?";
    assert(strlcpy(text, "abc", 0) == 3 && *text == '?' && strlcpy(text, "abcdefg", 4) == 7 && !strcmp(text, "abc"));
    assert(strlcat(text, "xyz", 2) == 5 && strlcat(text, "xyz", sizeof text) == 6 && !strcmp(text, "abcxy"));
}
