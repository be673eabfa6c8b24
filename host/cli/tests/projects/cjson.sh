# All its tests. One nests 1,000 levels, for which the stack is too small where a wave has 64 lanes.
case $GPU in
gfx9*) flags=(-DWAVELIBC_RUN_FLAGS='--stack;131056' -DCMAKE_C_FLAGS=-DCJSON_NESTING_LIMIT=500) ;;
gfx*) flags=(-DWAVELIBC_RUN_FLAGS='--stack;262112') ;;
esac
cmake -B build ${GPU:+--toolchain "$(wavelibc flags --cmake --gpu "$GPU")"} -DENABLE_CJSON_UTILS=On "${flags[@]}" >&2
cmake --build build --parallel 2 >&2
ctest --test-dir build --verbose | grep -E ':(PASS|FAIL|IGNORE)|tests passed'
