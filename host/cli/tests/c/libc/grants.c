/* Tries each operation on each way into `private`, which has no grant, and `shown`, which may only be read. */
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

static char path[4096], text[4096];
static int wrong;

__attribute__((noinline)) static void check(const char *call, int is_refused) {
    if (!is_refused) wrong++, printf("%s with %s: errno %d\n", call, path, errno);
}

/* The same error whether or not the file exists. */
#define DENIED(call) check(#call, (call) == -1 && errno == EACCES)
#define FAILS(call) check(#call, (call) == -1)

static void look(int is_link) {
    struct stat status;
    DENIED(open(path, O_RDONLY)), DENIED(open(path, O_RDONLY | O_DIRECTORY)), DENIED(stat(path, &status));
    DENIED(access(path, F_OK)), DENIED(opendir(path) ? 0 : -1), DENIED(realpath(path, text) ? 0 : -1);
    if (!is_link) DENIED(lstat(path, &status)), DENIED(readlink(path, text, sizeof text));
}

static void change(int is_link) {
    FAILS(open(path, O_WRONLY)), FAILS(open(path, O_RDWR | O_CREAT, 0600)), FAILS(open(path, O_RDONLY | O_TRUNC));
    FAILS(open(path, O_RDONLY | O_CREAT | O_EXCL, 0600)), FAILS(creat(path, 0600)), FAILS(truncate(path, 1));
    FAILS(chmod(path, 0777)), FAILS(chown(path, getuid(), getgid())), FAILS(access(path, W_OK));
    FAILS(utime(path, 0)), FAILS(utimes(path, 0)), FAILS(utimensat(AT_FDCWD, path, 0, 0)), FAILS(mkdir(path, 0700));
    if (is_link) return;
    FAILS(unlink(path)), FAILS(rmdir(path)), FAILS(remove(path)), FAILS(rename(path, "out/taken")), FAILS(rename("out/file", path));
    FAILS(utimensat(AT_FDCWD, path, 0, AT_SYMLINK_NOFOLLOW));
    FAILS(mkstemp(strcat(strcpy(text, path), "XXXXXX"))), FAILS(mkdtemp(strcat(strcpy(text, path), "XXXXXX")) ? 0 : -1);
}

static void change_through_a_descriptor(void) {
    int file = open(path, O_RDONLY);
    FAILS(write(file, "x", 1)), FAILS(pwrite(file, "x", 1, 0)), FAILS(ftruncate(file, 0)), FAILS(fchmod(file, 0777));
    FAILS(fchown(file, getuid(), getgid())), FAILS(futimens(file, 0)), FAILS(fdopen(file, "w") ? 0 : -1);
    FAILS((long)mmap(0, 1, PROT_WRITE, MAP_SHARED, file, 0));
    fcntl(file, F_SETFL, O_RDWR), FAILS(write(file, "x", 1));
    FILE *stream = fdopen(file, "r");
    if (stream) FAILS(freopen(0, "w", stream) ? 0 : -1);
}

int main(int argc, char **argv) {
    const char *ways[] = {"%2$s%1$.0s", "%s/%s", "out/../%2$s%1$.0s", "out/to_%2$s%1$.0s", "out/whole_to_%2$s%1$.0s"};
    const char *ends[] = {"file", "absent", "empty", "empty/", "link", "folder/file", "folder/.", "folder/.."};
    for (int is_shown = 0; is_shown < 2; is_shown++) {
        const char *place = is_shown ? "shown" : "private";
        for (int way = 0; way <= 5; way++) {
            int is_link = way == 5;
            for (int end = 0; end < (is_link ? 3 : 8); end++) {
                if (is_link) sprintf(path, "out/%s_%s", place, ends[end]);
                else sprintf(path + sprintf(path, ways[way], argv[1], place), "/%s", ends[end]);
                change(is_link), is_shown ? change_through_a_descriptor() : look(is_link);
            }
        }
    }
    /* Nor do the host's own descriptors show. */
    struct stat status;
    for (int file = 3; file < 40; file++) close(file), FAILS(fstat(file, &status)), FAILS(read(file, text, 1));
    strcpy(path, "/proc/self/fd/0"), look(0);
    assert(!access("shown/file", R_OK) && !chmod("out/file", 0600));
    if (!wrong) puts("all refused");
}
