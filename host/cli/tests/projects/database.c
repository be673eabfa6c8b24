/* Fills, changes and queries a database, through a journal, an index, a rollback and a vacuum. */
#include <sqlite3.h>
#include <stdio.h>

static const char *const STEPS[] = {
    "CREATE TABLE words (n INTEGER PRIMARY KEY, word TEXT UNIQUE, weight REAL, data BLOB)",
    "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 600) "
    "INSERT INTO words SELECT n, printf('w%05x-é', n * 7919 % 65536), n / 7.0, zeroblob(n % 50 * n / 5) FROM numbers",
    "CREATE INDEX by_weight ON words (weight DESC)",
    "BEGIN; DELETE FROM words WHERE n % 2; SELECT count(*) FROM words; ROLLBACK",
    "INSERT INTO words (word) SELECT word FROM words",
    "DELETE FROM words WHERE word LIKE '%a%'; UPDATE words SET word = upper(word) WHERE n % 3 = 0; VACUUM",
    "SELECT n % 4, count(*), round(avg(weight), 6), min(word), sum(length(data)) FROM words GROUP BY 1",
    "SELECT a.n, b.word, sum(a.n) OVER (ORDER BY a.n) FROM words a JOIN words b ON b.weight = a.n LIMIT 5",
    "SELECT json_extract('{\"a\": [1, 2.5e10]}', '$.a[1]'), date(1e9, 'unixepoch', '+1 month'), 9223372036854775807 + 1",
    "PRAGMA integrity_check",
};

static int show(void *unused, int count, char **values, char **names) {
    for (int at = 0; at < count; at++) printf("%s%c", values[at] ? values[at] : "null", at + 1 < count ? '|' : '\n');
    return 0;
}

int main(int argc, char **argv) {
    sqlite3 *database;
    if (sqlite3_open(argv[1], &database)) return 1;
    for (size_t step = 0; step < sizeof STEPS / sizeof *STEPS; step++)
        if (sqlite3_exec(database, STEPS[step], show, 0, 0)) printf("%zu: %s\n", step, sqlite3_errmsg(database));
    return sqlite3_close(database);
}
