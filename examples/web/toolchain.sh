# Sourced from this directory: selects the Rust that builds the page, and fetches it if need be.
# It is pinned because `build` rebuilds the standard library, with flags that change between versions.
version=1.89.0
wasm=wasm32-unknown-unknown
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}

if command -v micromamba > /dev/null; then
    rust=$CARGO_TARGET_DIR/rust-$version
    [[ -d $rust/lib/rustlib/src ]] || micromamba create --quiet --yes --prefix "$rust" \
        --channel conda-forge {rust,rust-src,rust-std-$wasm}=$version
    export PATH=$rust/bin:$PATH
    # This Rust looks for conda's C compiler, which needs its environment activated.
    host=$(rustc --print host-tuple | tr 'a-z-' 'A-Z_')
    export "CARGO_TARGET_${host}_LINKER=cc"
elif command -v rustup > /dev/null; then
    rustup toolchain install $version --no-self-update --profile minimal \
        --component rust-src,clippy,rustfmt --target $wasm
    export RUSTUP_TOOLCHAIN=$version
else
    echo "error: install rustup or micromamba, to fetch Rust $version for WebAssembly" >&2
    exit 1
fi
