# Its own tests take gigabytes. These go through both compressors, several files, a pipe and a damaged file.
make CC="$CC" lz4 >&2
mkdir -p texts/inner && cp lib/lz4.c texts && cp README.md texts/inner && touch -d @1000000000 texts/lz4.c
for level in --fast=3 -1 -9 -12; do
    $RUN programs/lz4 $THEN $level -B4 -BD -c <lib/lz4.c | tee packed | cksum
    $RUN programs/lz4 $THEN -dc packed | cmp - lib/lz4.c
done
$RUN programs/lz4 $THEN -m --rm texts/lz4.c texts/inner/README.md
find texts -type f | sort | xargs cksum
stat -c '%a %Y' texts/lz4.c.lz4
$RUN programs/lz4 $THEN --list texts/lz4.c.lz4
head -c 5000 packed | $RUN programs/lz4 $THEN -t || echo "status $?"
