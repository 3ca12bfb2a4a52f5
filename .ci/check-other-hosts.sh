#!/usr/bin/env bash
# Builds for arm64 Linux and for Windows, and runs `packaging/check-figures.sh` under qemu-user and under Wine. It is
# apart from `.ci/run` because each host takes a build of its own. It needs Debian on x86-64, Linux 6.7 or later,
# and micromamba.
#
# usage: check-other-hosts.sh FOLDER_OF_PACKS [arm64] [windows]
set -euo pipefail
packs=$(realpath "$1")
shift
[ $# -gt 0 ] || set -- arm64 windows
cd "$(dirname "$0")/.."
cross=$PWD/target/cross

# Each emulator is registered as the interpreter of its executables, so that the product can start its compiler and its
# own helpers. That is done in namespaces of our own, and leaves the machine's settings alone.
if [ -z "${IN_OWN_NAMESPACES:-}" ]; then
    if ! type aarch64-linux-gnu-gcc x86_64-w64-mingw32-gcc wine >/dev/null 2>&1; then
        as_root=()
        [ "$(id -u)" = 0 ] || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" apt-get install -qq --no-install-recommends \
            gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-mingw-w64-x86-64 wine wine64
    fi
    # Debian 12's qemu keeps a record for each page that was ever mapped, and the sandbox's reservations fill the memory.
    [ -d "$cross/qemu" ] || micromamba create --quiet --yes --prefix "$cross/qemu" --override-channels \
        --channel conda-forge qemu-execve-aarch64=10.1.3
    [ -d "$(rustc --print sysroot)/lib/rustlib/src" ] || rustup component add rust-src
    IN_OWN_NAMESPACES=1 exec unshare --map-root-user --mount .ci/check-other-hosts.sh "$packs" "$@"
fi

check() {
    local target=$1
    local wheel_platform=$2
    # The compiler is put where the wheel's dependency would be, since no pip runs on the emulated host.
    local beside_command=$cross/$target/debug
    [ -d "$beside_command/ziglang" ] || python3 -m pip install --quiet --no-compile --root-user-action ignore \
        --only-binary :all: --platform "$wheel_platform" --target "$beside_command" \
        "$(grep -o 'ziglang==[0-9.]*' pyproject.toml)"
    # The variable lets a stable cargo build the standard library. Little optimization keeps the build short.
    RUSTC_BOOTSTRAP=1 packaging/check-figures.sh "$packs" -Zbuild-std --target "$target" --target-dir "$cross" \
        --config profile.dev.opt-level=1 --config profile.dev.package.fuelgauge.opt-level=0 \
        --config profile.dev.package.fuelgauge.debug=false
}

for host; do
    case $host in
    arm64)
        mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc
        # The two bytes at offset 18 of an ELF file name its processor.
        printf '%s\n' ":arm64:M:18:\\xb7\\x00::$cross/qemu/bin/qemu-execve-aarch64:F" \
            >/proc/sys/fs/binfmt_misc/register
        QEMU_LD_PREFIX=/usr/aarch64-linux-gnu CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
            check aarch64-unknown-linux-gnu manylinux2014_aarch64
        ;;
    windows)
        export WINEPREFIX=$cross/wine WINEDEBUG=-all LC_ALL=C.UTF-8
        mkdir -p "$WINEPREFIX"
        wineboot --init
        library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
        [ -e "$library" ] || x86_64-w64-mingw32-gcc -Wall -Wextra -Werror -shared -o "$library" .ci/process_prng.c
        CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine check x86_64-pc-windows-gnu win_amd64
        ;;
    *)
        echo "the hosts are arm64 and windows" >&2
        exit 2
        ;;
    esac
done
