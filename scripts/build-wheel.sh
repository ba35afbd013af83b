#!/bin/bash
# Builds the wheel into dist/. On Linux, Zig compiles and links it against glibc 2.28.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH=$PWD/.tools/wheel/bin:$PATH
build=(python -m pip wheel --verbose --no-deps --no-build-isolation --wheel-dir dist .)
rm -f dist/*.whl

if [ "$(uname)" = Darwin ]; then
  MACOSX_DEPLOYMENT_TARGET=14.0 exec "${build[@]}"
fi

# With this set, maturin leaves the engine's CMake settings alone, and CMake goes by CC.
export CMAKE_TOOLCHAIN_FILE=$PWD/.cargo/offline-engine.cmake
zig=$(python -c 'import ziglang; print(ziglang.__path__[0])')/zig
export CC="$zig cc -target $(uname -m)-linux-gnu.2.28"
export ASM=$CC
export CXX="$zig c++ -target $(uname -m)-linux-gnu.2.28"
options="--zig --compatibility manylinux_2_28 --target $(uname -m)-unknown-linux-gnu"
"${build[@]}" --config-settings "build-args=$options"

# maturin checks the extension, and this the helper too.
auditwheel show dist/*.whl | tee /dev/stderr | tr '\n' ' ' |
  grep -Eq 'platform +tag: +"manylinux_2_(1[0-9]|2[0-8])_'
