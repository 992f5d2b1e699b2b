# shellcheck shell=bash
# shellcheck disable=SC2034  # the scripts that source this use what it sets
# What the scripts share: where the project is, and installing Debian packages that are missing.

PROJECT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Debian's own, since that is the one its python3-* packages are for.
PYTHON=/usr/bin/python3
export PYTHONDONTWRITEBYTECODE=1

BUILD_PACKAGES=(gcc libc6-dev make pkgconf fuse3 libfuse3-dev liblz4-dev libcjson-dev zlib1g-dev
    libzstd-dev libmd-dev libopus-dev libvorbis-dev libpcre2-dev libarchive-dev
    libcurl4-openssl-dev ca-certificates libastcenc3d)
SAMPLE_PACKAGES=(python3 python3-lz4 python3-zstandard)
TEST_PACKAGES=(check python3-pytest python3-pytest-xdist ripgrep acl python3-pil pngcheck git
    dpkg-dev exfat-fuse exfatprogs libarchive-tools imagemagick time astcenc
    shared-mime-info desktop-file-utils libglib2.0-bin xdg-utils)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

need_packages() {
    local package missing=()
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        echo "This system has no apt; assuming that its counterparts of these are installed: $*"
        return
    fi
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing missing packages: ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

build() {
    make -C "$PROJECT" -s -j"$(nproc)" "$@"
}
