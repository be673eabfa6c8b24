# The six comparisons of `make test`, which would start the program itself. Then a file in place.
make CC="$CC" bzip2 bzip2recover >&2
for level in 1 2 3; do
    $RUN ./bzip2 $THEN -$level <sample$level.ref | cmp - sample$level.bz2
    $RUN ./bzip2 $THEN -d <sample$level.bz2 | cmp - sample$level.ref
done
cp LICENSE text && chmod 640 text && touch -d @1000000000 text
$RUN ./bzip2 $THEN text
stat -c '%n %a %Y %s' text*
$RUN ./bzip2recover $THEN text.bz2 2>&1 | grep 'runs from'
cksum rec*.bz2
