# A program of ours fills a database. The CPU's SQLite, through Python, then checks and reads it.
$CC -O2 -I sqlite3 sqlite3/sqlite3.c "$HERE/database.c" -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION -DSQLITE_OMIT_WAL -o database >&2
$RUN ./database $THEN words.db
cksum words.db
python3 -c '
import sqlite3
for query in "PRAGMA integrity_check", "SELECT count(*), sum(n), max(word), total(length(data)) FROM words":
    print(*sqlite3.connect("words.db").execute(query))'
