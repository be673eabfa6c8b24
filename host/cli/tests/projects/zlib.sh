# What `make test` does, which would start the programs itself. Then a file in place.
CC="$CC" ./configure --static >&2
make >&2
echo hello world | $RUN ./minigzip | $RUN ./minigzip $THEN -d
$RUN ./example $THEN temporary.gz
cp deflate.c text
$RUN ./minigzip $THEN -9 text
cksum text*
gzip -dc text.gz | cmp - deflate.c
