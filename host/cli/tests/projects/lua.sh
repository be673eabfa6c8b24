# Its release has no tests, so a script of ours stands in. The compiler must write the same bytes.
make posix CC="$CC" >&2
# Mending locks may inline, which must not swell a program that has hardly any.
[ -z "$GPU" ] || [ "$(size -A src/lua | awk '$1 == ".text" { print $2 }')" -lt 1500000 ]
cp "$HERE/tour.lua" .
$RUN src/lua $THEN tour.lua first 2 <README
$RUN src/luac $THEN -o tour.luac tour.lua
cksum tour.luac
$RUN src/lua $THEN -e 'error("unhandled")' 2>&1 | cut -d: -f2- || echo "status $?"
