#!/bin/bash
# Installs the command in the two ways that leave no checkout behind, and with each runs a new project,
# alone and under other launchers on the mock driver.
# Usage: installed.sh [PREFIX]    PREFIX holds a second toolchain (bin/cargo, bin/rustc, rust-src) to build with too.
# It tests the last commit.
set -euo pipefail

other_toolchain=${1:+$(realpath "$1")}
repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
if command -v rustup > /dev/null; then
    RUSTUP_TOOLCHAIN=$(cd "$repository" && rustup show active-toolchain | cut -d' ' -f1)
    export RUSTUP_TOOLCHAIN
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

with_rocm=$repository/tests/gpu/with-rocm
WAVELIBC_MOCK_DRIVER=$("$with_rocm" none printenv WAVELIBC_MOCK_DRIVER)
export WAVELIBC_MOCK_DRIVER
hip=("-L$("$with_rocm" --prefix)/only-rocm" -lamdhip64 -Wl,--allow-shlib-undefined)
cc "$repository/host/cli/tests/launchers/module_api.c" "${hip[@]}" -o module_api

# Both installations share the workspace's builds of other people's crates, and all projects share `core`.
export CARGO_TARGET_DIR=$repository/target/installed CARGO_BUILD_BUILD_DIR=$repository/target
export CARGO_PROFILE_DEV_DEBUG=false WAVELIBC_TARGET_DIR=$repository/target/gpu
# The kernels here are tiny, so optimising would cost more time than it saves.
install=(cargo install --quiet --debug --locked --config=profile.dev.package.wavelibc-{emulator,format}.opt-level=0)

# The same for the shared library, if the tests have built it. Our own crates are always built anew.
built=$WAVELIBC_TARGET_DIR/shared-library
if [ -d "$built/target" ]; then
    mkdir -p cache/shared-library
    flock "$built/lock" cp -a "$built/target" cache/shared-library
fi

says_hello() {
    "$1/bin/wavelibc" run "$1/project" --backend emulator --block 2 > output
    printf 'Hello from block 0, thread %d\n' 0 1 | diff - output
    echo "ok: $2"
}

serves_launchers() {
    local wavelibc=$work/$1/bin/wavelibc
    "$wavelibc" build "$1/project" --gpu gfx1100 -o hello.elf
    # shellcheck disable=SC2046
    "$wavelibc" c++ -w --offload-arch=gfx1100 "$repository/host/cli/tests/launchers/whole.hip" \
        $("$repository/tests/gpu/hip-sdk" --flags 32) -o whole
    (
        # The shared library is built outside the checkout. Its speed does not matter here.
        export WAVELIBC_TARGET_DIR=$work/cache CARGO_PROFILE_RELEASE_OPT_LEVEL=0
        unset CARGO_TARGET_DIR CARGO_BUILD_BUILD_DIR
        # shellcheck disable=SC2046
        clang++-22 "$repository/examples/c-api/launch.cpp" $("$wavelibc" flags --c-api) "${hip[@]}" -o launch
        "$with_rocm" gfx1100 ./launch hello.elf hello
        "$with_rocm" gfx1100 "$wavelibc" exec -- ./module_api load hello.elf launch hello 1 1 0 0 sync
        "$with_rocm" gfx1100 "$wavelibc" exec -- ./whole | sed -n 2p
    ) > output
    printf '%s\n' "GPU: Hello from block 0, thread "{0,1} "Hello from block 0, thread 0" "[     right] 42" | diff - output
    echo "ok: exec, the C API and a whole HIP program"
}

# Cargo names its copy of a repository after this folder, so the name must be ours alone.
clone=wavelibc-${work##*.}
git clone --quiet "$repository" "$clone"
"${install[@]}" --git "file://$work/$clone" --root from-git wavelibc-cli
rm -rf "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/"$clone"-*/
from-git/bin/wavelibc new from-git/project
says_hello from-git "installed with cargo install --git"
serves_launchers from-git

packages=(wavelibc{,-wire,-macros,-intrinsics,-llvm,-format,-emulator,-host,-build,-c-api,-cli})
(cd "$clone" && CARGO_BUILD_BUILD_DIR=$work/packaged cargo package --quiet --no-verify --target-dir "$work/packaged" "${packages[@]/#/--package=}")
rm -rf "$clone"
mkdir unpacked
patches=()
for package in "${packages[@]}"; do
    mkdir "unpacked/$package"
    tar -xzmf packaged/package/"$package"-[0-9]*.crate -C "unpacked/$package" --strip-components=1
    patches+=(--config "patch.crates-io.$package.path='$work/unpacked/$package'")
done
# This puts the patches into the package's lock file, and keeps its other versions.
cargo fetch --quiet "${patches[@]}" --target host-tuple --manifest-path unpacked/wavelibc-cli/Cargo.toml
"${install[@]}" "${patches[@]}" --path unpacked/wavelibc-cli --root from-packages
rm -rf unpacked
from-packages/bin/wavelibc new from-packages/project
says_hello from-packages "installed from the output of cargo package"
serves_launchers from-packages

if [ -n "$other_toolchain" ]; then
    export CARGO=$other_toolchain/bin/cargo RUSTC=$other_toolchain/bin/rustc
    version=$("$RUSTC" --version)
    from-packages/bin/wavelibc build from-packages/project --gpu gfx1100 -o other.elf
    # The builder falls back on its own toolchain if this one lacks rust-src; the code object says which was used.
    grep -qF "rustc version $(cut -d' ' -f2 <<< "$version")" other.elf
    says_hello from-packages "built with $version"
fi
