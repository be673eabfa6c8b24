#include "seeded.h"
#include <stdarg.h>

static const char PIECES[] = "12|-7|0x1f|3.5|1e3| | |\n|\n|,|word|\xff";

static int scan(FILE *file, const char *text, const char *format, ...) {
    va_list list;
    va_start(list, format);
    int result = file ? vfscanf(file, format, list) : text ? vsscanf(text, format, list) : vscanf(format, list);
    va_end(list);
    return result;
}

static int print(int way, FILE *file, const char *format, ...) {
    va_list list;
    va_start(list, format);
    char buffer[40], *text;
    int result = way == 0   ? vfprintf(file, format, list)
                 : way == 1 ? vprintf(format, list)
                 : way == 2 ? vsprintf(buffer, format, list) + buffer[0]
                 : way == 3 ? vsnprintf(buffer, 3, format, list) + buffer[1]
                            : vasprintf(&text, format, list) + text[0];
    va_end(list);
    return result;
}

static void read_something(Random *random, FILE *file) {
    static char *line;
    static size_t room;
    char buffer[700] = "";
    int number = 0, count = 0, c;
    double real = 0;
    switch (below(random, 9)) {
    case 0: SHOW(fgetc(file)); break;
    case 1: for (int left = below(random, 300); left > 0; left--) buffer[left] = getc(file); break;
    case 2: SHOW(c = getc(file)), SHOW(ungetc(c, file)); break;
    case 3: SHOW(place(fgets(buffer, 1 + below(random, 30), file), buffer)); break;
    case 4: SHOW(count = getline(&line, &room, file)), SHOW(digest(line, count + 1)); break;
    case 5: SHOW(count = getdelim(&line, &room, ',', file)), SHOW(digest(line, count + 1)); break;
    case 6: SHOW(fread(buffer, 1 + below(random, 3), below(random, 200), file)); break;
    case 7: SHOW(fscanf(file, "%i%n %lf", &number, &count, &real)); break;
    case 8: SHOW(scan(file, 0, "%600[^w]%5s", buffer, buffer + 650)); break;
    }
    printf("%x %d %d %a\n", digest(buffer, sizeof buffer), number, count, real);
}

static void write_something(Random *random, FILE *file) {
    char text[200];
    compose(random, text, PIECES, 40);
    switch (below(random, 5)) {
    case 0: SHOW(fputs(text, file) < 0); break;
    case 1: SHOW(fputc('x', file)), SHOW(putc('\n', file)); break;
    case 2: SHOW(fwrite(text, 1, strlen(text), file)); break;
    case 3: SHOW(fprintf(file, "%s%5d", text, 3)); break;
    case 4: SHOW(print(0, file, "%s\n", text)); break;
    }
}

static void move(Random *random, FILE *file) {
    fpos_t position;
    switch (below(random, 5)) {
    case 0: SHOW(fseek(file, below(random, 900), SEEK_SET)); break;
    case 1: SHOW(fseek(file, (long)below(random, 60) - 30, SEEK_CUR)); break;
    case 2: SHOW(fseek(file, -(long)below(random, 50), SEEK_END)); break;
    case 3: rewind(file); break;
    case 4: SHOW(fgetpos(file, &position)), SHOW(fseek(file, 0, SEEK_END)), SHOW(fsetpos(file, &position)); break;
    }
}

/* C asks for a move between reading and writing. */
static void exercise(Random *random, FILE *file, int reads, int writes) {
    for (int round = 0; round < 10; round++) {
        int is_reading = reads && (!writes || below(random, 2));
        for (int left = 1 + below(random, 5); left > 0; left--) {
            (is_reading ? read_something : write_something)(random, file);
            printf("at %ld, %d %d\n", ftell(file), !!feof(file), !!ferror(file));
        }
        move(random, file), SHOW(fseek(file, 0, SEEK_CUR));
    }
    SHOW(fflush(file)), SHOW(fclose(file));
}

static void modes(Random *random) {
    const char *all[] = {"w", "r", "a", "rb", "r+", "a+", "w+b", "ae", "r"};
    for (size_t at = 0; at < COUNT(all); at++) {
        const char *mode = all[at];
        puts(mode);
        FILE *file = fopen("file", mode);
        SHOW(ftell(file)), SHOW(fseeko(file, ftello(file), SEEK_SET));
        exercise(random, file, mode[0] == 'r' || mode[1] == '+', mode[0] != 'r' || mode[1] == '+');
    }
    exercise(random, tmpfile(), 1, 1);
}

static void mistakes(void) {
    char name[L_tmpnam];
    FILE *in = fopen("file", "r"), *out = fopen("other", "w");
    SHOW(!setvbuf(in, 0, _IONBF, 0)), SHOW(!setvbuf(in, 0, 9, 0)), setbuf(out, 0);
    SHOW(fputc('x', in)), SHOW(!ferror(in)), clearerr(in), SHOW(!ferror(in));
    SHOW(fgetc(out)), SHOW(!ferror(out)), SHOW(fputc('y', out)), SHOW(fclose(out));
    SHOW(fseek(in, -1, SEEK_SET)), SHOW(fseek(in, 0, 7)), SHOW(ungetc(EOF, in));
    SHOW(ungetc('a', in)), SHOW(ungetc('b', in)), SHOW(getc(in)), SHOW(getc(in)), SHOW(getc(in));
    SHOW(freopen("other", "r", in) == in), SHOW(getc(in)), SHOW(getc(in)), SHOW(!feof(in));
    SHOW(freopen(0, "a+", in) == in), SHOW(!feof(in)), SHOW(fputc('z', in)), SHOW(!freopen("absent", "r", in));
    SHOW(!fopen("absent", "r")), SHOW(!fopen("absent", "r+")), SHOW(!fopen("absent/x", "w")), SHOW(!fopen("file/x", "r"));
    SHOW(!fopen("file", "wx")), SHOW(!fopen("file", "z")), SHOW(!fopen("", "r")), SHOW(!fopen(".", "w"));
    SHOW(rename("other", "moved")), SHOW(rename("other", "moved")), SHOW(remove("other")), SHOW(remove("empty") + (errno = 0));
    SHOW(tmpnam(name) == name && strcmp(name, tmpnam(0)) && !fopen(name, "r") + (errno = 0));
}

static void texts(Random *random) {
    static char text[3000], word[3000];
    char buffer[20], *made;
    short small = 0;
    float real = 0;
    int count = 0;
    for (int round = 0; round < 40; round++) {
        compose(random, text, PIECES, 9);
        SHOW(sscanf(text, "%hi%f%n", &small, &real, &count));
        SHOW(scan(0, text, "%2$3c%1$hhd", &small, word));
        printf("%d %a %d %s\n", small, real, count, word);
    }
    memset(text, '7', sizeof text - 1);
    SHOW(sscanf(text, "%2990s%hd%n", word, &small, &count)), SHOW(strlen(word) + small + count);
    SHOW(sscanf(text, "%d", &count)), SHOW(count);
    SHOW(asprintf(&made, "%s|%5.1f", text, 2.25)), SHOW(digest(made, strlen(made))), free(made);
    SHOW(sprintf(buffer, "%x", 255)), SHOW(snprintf(buffer, 2, "%s", "abc")), puts(buffer);
    for (int way = 1; way < 5; way++) SHOW(print(way, 0, "%d:%s\n", way, "way"));
}

int main(int argc, char **argv) {
    Random random = seeded(argv);
    modes(&random), mistakes(), texts(&random);
    int a = 0, b = 0;
    SHOW(scanf("%d", &a)), SHOW(scan(0, 0, "%d", &b)), SHOW(a + b), SHOW(getchar());
    while (!feof(stdin)) read_something(&random, stdin), SHOW(getchar());
    SHOW(!freopen("file", "r", stdin)), SHOW(getchar());
    /* The test compares the files too, and nothing closes this one. */
    freopen("errors", "w", stderr);
    errno = EDOM, perror("prefix"), errno = 999, perror(""), errno = 0, perror(0);
}
