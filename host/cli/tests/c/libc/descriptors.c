/* Seeded calls on descriptors, names and folders, mixed with streams. */
#include "seeded.h"
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

static Random seeds;
static int files[4] = {-1, -1, -1, -1};
static char bytes[5000], here[PATH_MAX];

#define ANY(...) ((const long[]){__VA_ARGS__}[below(&seeds, COUNT(((long[]){__VA_ARGS__})))])

static const char *any_name(void) {
    static const char *names[] = {"a", "a", "b", "b", "./c", "d", "d/", "d/e", "d/../a", "a/", "a/x", "input", "empty", "empty/.", "no/x", ""};
    const char *name = names[below(&seeds, COUNT(names))];
    return printf("[%s] ", name), name;
}

static void describe(int failed, const struct stat *status) {
    int is_file = !failed && S_ISREG(status->st_mode);
    printf("status %d: %o %ld %ld\n", failed ? errno : 0, failed ? 0 : status->st_mode, is_file ? status->st_size : 0,
           !failed && status->st_mtime < 5000 ? status->st_mtime * 1000000000 + status->st_mtim.tv_nsec : 0);
}

static void list(const char *name) {
    DIR *folder = opendir(name);
    if (!folder) return (void)printf("opendir %d\n", errno);
    unsigned sum = 0;
    readdir(folder), rewinddir(folder);
    for (struct dirent *entry; (entry = readdir(folder));) sum += digest(entry->d_name, strlen(entry->d_name)) * entry->d_type;
    struct stat status;
    describe(fstat(dirfd(folder), &status), &status);
    printf("entries %u %d\n", sum, closedir(folder));
}

static int print_to(int file, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int result = vdprintf(file, format, values);
    return va_end(values), result;
}

static void step(void) {
    int *slot = &files[below(&seeds, COUNT(files))], file = *slot;
    long size = ANY(0, 1, 7, 300, 4999), offset = ANY(0, 0, 3, 4096, 9000, -1);
    struct stat status;
    switch (below(&seeds, 28)) {
    case 0 ... 3: {
        int flags = ANY(O_RDONLY, O_WRONLY, O_RDWR, O_RDWR);
        flags |= ANY(0, O_CREAT, O_CREAT, O_CREAT | O_EXCL);
        flags |= ANY(0, 0, O_APPEND, O_CLOEXEC, flags & O_ACCMODE ? O_TRUNC : 0);
        SHOW(close(file));
        printf("%o ", flags), SHOW((*slot = open(any_name(), flags, 0640)) >= 0);
        break;
    }
    case 4: SHOW(close(file)), SHOW((*slot = creat(any_name(), 0600)) >= 0); break;
    case 5 ... 6: memset(bytes, 'a' + below(&seeds, 26), size), SHOW(write(file, bytes, size)); break;
    case 7: SHOW(pwrite(file, "in place", 8, offset)); break;
    case 8 ... 9: SHOW(size = read(file, bytes, size)), SHOW(digest(bytes, size < 0 ? 0 : size)); break;
    case 10: SHOW(size = pread(file, bytes, size, offset)), SHOW(digest(bytes, size < 0 ? 0 : size)); break;
    case 11 ... 12: /* Where a folder ends is up to the file system. */
        if (fstat(file, &status) || S_ISREG(status.st_mode)) SHOW(lseek(file, offset, ANY(SEEK_SET, SEEK_CUR, SEEK_END, 77)));
        break;
    case 13: SHOW(ftruncate(file, offset)), SHOW(fsync(file) + fdatasync(file)); break;
    case 14: SHOW(truncate(any_name(), offset)); break;
    case 15: describe(fstat(file, &status), &status), SHOW(isatty(file)), SHOW(fcntl(file, F_GETFL) & (O_ACCMODE | O_APPEND)); break;
    case 16: describe(stat(any_name(), &status), &status), describe(lstat(any_name(), &status), &status); break;
    case 17: SHOW(mkdir(any_name(), 0750)); break;
    case 18: SHOW(rmdir(any_name())); break;
    case 19: SHOW(unlink(any_name())); break;
    case 20: offset = ANY(F_OK, R_OK, R_OK | W_OK, X_OK), SHOW(access(any_name(), offset)); break;
    case 21: list(any_name()); break;
    case 22: SHOW(chmod(any_name(), 0751)), SHOW(fchmod(file, 0700)), SHOW(fchown(file, getuid(), getgid())), SHOW(chown(any_name(), -1, getegid())); break;
    case 23:
        SHOW(utime(any_name(), &(struct utimbuf){1, 1000}));
        SHOW(utimes(any_name(), (struct timeval[]){{2, 3}, {2000, size}}));
        SHOW(utimensat(AT_FDCWD, any_name(), (struct timespec[]){{0, UTIME_OMIT}, {3000, offset}}, 0));
        if (file >= 0) SHOW(futimens(file, (struct timespec[]){{0, UTIME_NOW}, {4000, size}}));
        break;
    case 24: {
        char *path = realpath(any_name(), 0);
        printf("realpath %s %d\n", path ? path + strlen(here) : "", path ? 0 : errno), free(path);
        SHOW(readlink(any_name(), bytes, 9));
        break;
    }
    case 25: {
        FILE *stream = fdopen(file, (const char *[]){"r", "w", "a", "r+"}[below(&seeds, 4)]);
        printf("fdopen %d\n", stream ? fileno(stream) == file : errno);
        if (!stream) break;
        SHOW(fputs("through a stream", stream) >= 0), SHOW(fflush(stream)), SHOW(write(file, "!", 1)), SHOW(fclose(stream));
        *slot = -1;
        break;
    }
    case 26: SHOW(dprintf(file, "%Lu,", 1ULL << 40) > 0), SHOW(print_to(file, "%qd;", -5000000000LL) > 0); break;
    case 27: {
        if (fstat(file, &status) || !S_ISREG(status.st_mode) || !status.st_size) break;
        char *copy;
        SHOW((copy = mmap(0, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0)) != MAP_FAILED);
        if (copy != MAP_FAILED) ++*copy, SHOW(digest(copy, (status.st_size + 4095) & ~4095)), SHOW(munmap(copy, status.st_size));
    }
    }
}

int main(int argc, char **argv) {
    seeds = seeded(argv);
    SHOW(getcwd(here, 1) != 0), SHOW(getcwd(here, sizeof here) == here), SHOW(geteuid());
    for (int count = 0; count < 1500; count++) step();

    char name[] = "fileXXXXXX", folder[] = "folderXXXXXX", bad[] = "fiveXXXXX";
    struct stat status;
    describe(fstat(mkstemp(name), &status), &status), describe(stat(mkdtemp(folder), &status), &status);
    SHOW(mkstemp(bad)), SHOW(unlink(name)), SHOW(rmdir(folder));
    SHOW(write(open("/dev/null", O_WRONLY), "gone", 4));

    char *pages = mmap(0, 3 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    SHOW((uintptr_t)pages % getpagesize()), SHOW(digest(pages, 3 * 4096)), SHOW(madvise(pages, 4096, MADV_SEQUENTIAL));
    SHOW(munmap(pages + 1, 1)), SHOW(munmap(pages + 4096, 4096)), SHOW(pages[8192]), SHOW(munmap(pages, 3 * 4096));
    SHOW(mmap(0, 0, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)), SHOW(mmap(0, 1, PROT_READ, MAP_PRIVATE, 99, 0));

    SHOW(read(0, bytes, 3)), SHOW(getchar_unlocked()), SHOW(getc_unlocked(stdin));
    flockfile(stdout), SHOW(ftrylockfile(stdout)), putchar_unlocked('<'), putc_unlocked('>', stdout);
    funlockfile(stdout), funlockfile(stdout);
    fflush(stdout), write(1, "in order\n", 9), puts("with the stream"), fflush(stdout);
    _exit(4);
}
