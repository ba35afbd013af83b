#!/bin/bash
# Compiles and links the helper and the extension for arm64 macOS, on Linux, and checks the files.
# Apple's SDK is not here, so its frameworks are empty stubs, and what comes out can't be shipped.
# usage: run.sh RUST ZIG   RUST has the standard library for macOS; ZIG has a C compiler and libc.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
rust=$1
export ZIG=$2
sdk=$CARGO_TARGET_DIR/stub-sdk

stub() {
    mkdir -p "$(dirname "$sdk/$1")"
    printf '%s\n' '--- !tapi-tbd' 'tbd-version: 4' 'targets: [ arm64-macos ]' \
        "install-name: '/$2'" '...' >"$sdk/$1.tbd"
}
if [ ! -d "$sdk" ]; then
    for name in AppKit ApplicationServices Carbon CoreFoundation CoreGraphics CoreServices \
        Foundation ScreenCaptureKit Vision; do
        stub "System/Library/Frameworks/$name.framework/$name" \
            "System/Library/Frameworks/$name.framework/$name"
    done
    for name in objc iconv; do stub "usr/lib/lib$name" "usr/lib/lib$name.dylib"; done
    for name in System c m; do cp "$ZIG/lib/libc/darwin/libSystem.tbd" "$sdk/usr/lib/lib$name.tbd"; done
    # The engine includes this header and uses nothing of it.
    mkdir -p "$sdk/usr/include/sys" && touch "$sdk/usr/include/sys/timeb.h"
fi

export PATH=$rust/bin:$PATH SDKROOT=$sdk MACOSX_DEPLOYMENT_TARGET=14.0
export CC_aarch64_apple_darwin=$here/cc AR_aarch64_apple_darwin=$here/ar
export CMAKE_TOOLCHAIN_FILE=$here/toolchain.cmake PYO3_NO_PYTHON=1
export CARGO_TARGET_AARCH64_APPLE_DARWIN_LINKER=rust-lld
# check.py looks at what is left undefined.
export CARGO_TARGET_AARCH64_APPLE_DARWIN_RUSTFLAGS="-C link-arg=-undefined -C link-arg=dynamic_lookup"
# The wheel's profile, which decides about stripping, without the time that optimising takes.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0
cargo build --locked --release --target aarch64-apple-darwin \
    --package glovebox-helper --package glovebox-python

built=$CARGO_TARGET_DIR/aarch64-apple-darwin/release
python3 "$here/check.py" "$(rustc --print target-libdir)/../bin" \
    "$built/glovebox-helper" "$built/libglovebox_core.dylib"
