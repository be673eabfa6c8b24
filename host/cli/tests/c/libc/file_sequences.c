/* Random file operations: file_sequences SEED ROOT. It runs in ROOT/work, may read ../data, and may read
   and change out and ../more. glibc gets no buffers, so that it too meets a full disk at once. */
#include "seeded.h"

#define SLOTS 24

static const char *const FOLDERS[] = {
    "out/", "./out//", "out/sub/../", "../work/out/", "%s/work/out/", "to_out/", "../more/", "%s/more/",
    "out/to_more/", "out/whole_to_more/", "../data/../more/", "out/sub/", "out/to_more/../more/",
};
static const char *const READABLE[] = {"../data/", "%s/data/", "out/../../data/", "../more/to_data/"};
static const char *const NAMES[] = {"a", "b", "c", "a", "b", "link", "absent/a", "a/b", "loop", "a/"};
static const char *const MODES[] = {"r", "r", "w", "a", "r+", "w+", "a+", "wx"};

static struct {
    FILE *file;
    int reads, writes;
} slots[SLOTS];
static const char *root;
static char text[20000];

static char *name(Random *random, char *to, int only_to_read, unsigned names) {
    int is_data = only_to_read && !below(random, 3);
    sprintf(to, is_data ? READABLE[below(random, COUNT(READABLE))] : FOLDERS[below(random, COUNT(FOLDERS))], root);
    return strcat(to, NAMES[below(random, names)]);
}

static void take(int slot, FILE *file, const char *mode) {
    slots[slot].file = file, slots[slot].reads = *mode == 'r' || mode[1] == '+';
    slots[slot].writes = *mode != 'r' || mode[1] == '+';
    if (file) setvbuf(file, 0, _IONBF, 0);
}

static void read_something(Random *random, FILE *file) {
    char buffer[600] = "";
    int c, number = 0;
    switch (below(random, 6)) {
    case 0: for (int left = below(random, 300); left > 0; left--) buffer[left] = getc(file); break;
    case 1: SHOW(c = getc(file)), SHOW(ungetc(c, file)), SHOW(getc(file)); break;
    case 2: SHOW(!fgets(buffer, 2 + below(random, 90), file)); break;
    case 3: SHOW(fread(buffer, 1 + below(random, 3), below(random, 200), file)); break;
    case 4: SHOW(fscanf(file, "%5d", &number)); break;
    case 5: SHOW(getc(file)); break;
    }
    printf("%x %d %d\n", digest(buffer, sizeof buffer), number, !!feof(file));
}

static void write_something(Random *random, FILE *file) {
    const char *start = text + below(random, 100);
    switch (below(random, 4)) {
    case 0: SHOW(fwrite(start, 1 + below(random, 3), below(random, 6000), file)); break;
    case 1: SHOW(fputs(text + sizeof text - 1 - below(random, 3000), file) < 0); break;
    case 2: SHOW(fputc('x', file)); break;
    case 3: SHOW(fprintf(file, "%.40s%d\n", start, 7)); break;
    }
    SHOW(!ferror(file)), clearerr(file);
}

static void move(Random *random, FILE *file) {
    switch (below(random, 4)) {
    case 0: SHOW(fseek(file, below(random, 900), SEEK_SET)); break;
    case 1: SHOW(fseek(file, (long)below(random, 60) - 30, SEEK_CUR)); break;
    case 2: SHOW(fseek(file, -(long)below(random, 50), SEEK_END)); break;
    case 3: errno = 0, rewind(file), show("rewind", 0); break;
    }
    SHOW(ftell(file));
}

static void use(Random *random, int slot) {
    char path[300];
    FILE *file = slots[slot].file;
    const char *mode = MODES[below(random, COUNT(MODES))];
    unsigned way = below(random, 12);
    if (!file || way == 0) {
        name(random, path, !strcmp(mode, "r"), COUNT(NAMES) - (*mode != 'r'));
        SHOW(!(file = file ? freopen(path, mode, file) : fopen(path, mode)));
        take(slot, file, mode);
    } else if (way == 1 && slots[slot].writes && mode[1] != 'x') {
        SHOW(!(file = freopen(0, mode, file)));
        take(slot, file, mode);
    } else if (way == 2) {
        SHOW(fclose(file)), slots[slot].file = 0;
    } else if (way < 5) {
        move(random, file);
    } else {
        int is_reading = slots[slot].reads && (!slots[slot].writes || below(random, 2));
        for (int left = 1 + below(random, 3); left > 0; left--) (is_reading ? read_something : write_something)(random, file);
        /* Another stream may change the file next, and C asks for a move between reading and writing. */
        SHOW(fflush(file)), SHOW(fseek(file, 0, SEEK_CUR));
    }
}

int main(int argc, char **argv) {
    Random random = seeded(argv);
    char old[300], new[300];
    root = argv[2];
    for (size_t at = 0; at + 1 < sizeof text; at++) text[at] = "0123456789 \nab"[below(&random, 14)];
    for (int step = 0; step < 400; step++) {
        switch (below(&random, 20)) {
        case 0: SHOW(remove(name(&random, old, 0, COUNT(NAMES)))); break;
        case 1: name(&random, old, 0, 3), name(&random, new, 0, COUNT(NAMES) - 1), SHOW(rename(old, new)); break;
        case 2: case 3: read_something(&random, stdin); break;
        case 4: below(&random, 2) ? move(&random, stdin) : SHOW(fflush(stdin) + (errno = 0)); break;
        default: use(&random, below(&random, SLOTS));
        }
    }
}
