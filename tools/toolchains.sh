# shellcheck shell=bash
# Installs what is needed to build for other systems, if it is missing. The other tools source this file.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/orrery

# Installs Debian's packages. On another system it says what they are, and goes on.
need_packages() {
  local package missing=() sudo=()
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This needs your system's equivalents of Debian's $*" >&2
    return
  fi
  for package; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# need_conda FOLDER PACKAGE... makes an environment of conda-forge's packages in the cache.
need_conda() {
  local prefix=$cache/$1
  shift
  [[ $(cat "$prefix/.packages" 2>/dev/null) == "$*" ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba, to install $*: see https://mamba.readthedocs.io" >&2
    return 1
  fi
  rm -rf "$prefix"
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$prefix" "$@"
  echo "$*" >"$prefix/.packages"
}

# Makes Rust able to build for a target, and sets `target_flags` to what cargo must be given.
# shellcheck disable=SC2034 # The callers read `target_flags`.
use_rust_target() {
  target_flags=(--target "$1")
  [[ -d $(rustc --print target-libdir --target "$1") ]] && return
  rustup target add "$1" 2>/dev/null && return
  # With no rustup, or none that can download, the standard library is built from its source.
  need_conda rust rust=1.95.0 rust-src=1.95.0
  export PATH=$cache/rust/bin:$PATH RUSTC_BOOTSTRAP=1
  target_flags+=("-Zbuild-std=std,panic_unwind")
}

use_web() {
  need_conda emscripten emscripten=4.0.9
  # The binaryen that comes with emscripten is too old for the flags that emscripten gives it.
  need_conda binaryen binaryen=121
  export PATH=$cache/emscripten/bin:$PATH EM_BINARYEN_ROOT=$cache/binaryen
  use_rust_target wasm32-unknown-emscripten
}

use_windows() {
  need_packages g++-mingw-w64-x86-64-posix
  # The C++ library goes into the program, so that it needs no DLL but the system's.
  export CXXSTDLIB_x86_64_pc_windows_gnu=static:-bundle=stdc++
  use_rust_target x86_64-pc-windows-gnu
  use_own_build_folder
}

# Cargo locks the folder that it builds in. With this one, a build for another system can go on beside a native one.
use_own_build_folder() {
  target_flags+=(--target-dir "${CARGO_TARGET_DIR:-target}/foreign")
}

# Makes a Wine prefix in the cache, for `wine` to run Windows programs in.
use_wine() {
  need_packages g++-mingw-w64-x86-64-posix wine wine64 xvfb xauth
  export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
  [[ -f $WINEPREFIX/.ready ]] && return
  xvfb-run --auto-servernum sh -c 'wineboot --init && wine winecfg -v win10 && wineserver --wait'
  local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [[ -f $library ]] || x86_64-w64-mingw32-gcc -shared -Wall -Werror -o "$library" tools/wine/bcryptprimitives.c
  touch "$WINEPREFIX/.ready"
}
