# All its test programs, which ctest would start itself. One nests 1,000 levels, for which the stack is too small where a
# wave has 64 lanes, so cJSON's own setting halves that there.
case $GPU in
gfx9*) stack='--stack 131056' flags=-DCMAKE_C_FLAGS=-DCJSON_NESTING_LIMIT=500 ;;
gfx*) stack='--stack 262112' ;;
esac
cmake -B build ${GPU:+--toolchain "$(wavelibc flags --cmake --gpu "$GPU")"} -DENABLE_CJSON_UTILS=On $flags >&2
cmake --build build --parallel 2 >&2
cd build/tests
for test in $(ctest -N | sed -n 's/^ *Test *#[0-9]*: //p'); do
    $RUN $stack "./$test" | sed 's|^/.*/||'
done
