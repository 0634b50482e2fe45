# Sourced by the other scripts: makes .venv and sees to the system libraries. It sets $root and $python.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
python=$root/.venv/bin/python

RUN_PACKAGES="libgl1 libegl1 libgl1-mesa-dri libglib2.0-0 libdbus-1-3 libexpat1 libfontconfig1 fonts-dejavu-core
    libx11-xcb1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0
    libxcb-render-util0 libxcb-shape0 libxcb-xkb1"

# On Debian and Ubuntu: install those that are missing, or if not root, print the command and fail.
need_packages() {
    command -v dpkg-query >/dev/null || return 0
    local package missing=()
    for package in "$@"; do
        # Newer releases renamed some libraries with a "t64" ending.
        [[ $(dpkg-query -W -f='${Status}' "$package" "${package}t64" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if [ "$(id -u)" != 0 ]; then
        echo "Some system packages are missing. Install them with:" >&2
        echo "    sudo apt-get update && sudo apt-get install --no-install-recommends ${missing[*]}" >&2
        return 1
    fi
    echo "Installing ${missing[*]}" >&2
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Install the project into .venv, with an extra such as "[dev]", unless that was done since its lists last changed.
need_environment() {
    local base=${PYTHON:-python3} stamp=$root/.venv/installed${1:-} wanted
    wanted=$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)$root
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    if ! "$base" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "Pyrelago needs Python 3.11 or later. Set PYTHON to one." >&2
        return 1
    fi
    "$base" -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
    echo "Installing Pyrelago into $root/.venv" >&2
    [ -x "$root/.venv/bin/pip" ] || "$base" -m venv "$root/.venv"
    "$python" -m pip install --quiet --constraint "$root/constraints.txt" --editable "$root${1:-}" >&2
    "$python" -m compileall -q "$root"/{editor,fire,resources,streaming,world} >&2  # an editable install leaves it
    echo "$wanted" >"$stamp"
}

# Run a command under Xvfb of a given size where there is one, and otherwise on the real display.
on_a_virtual_display() {
    local size=$1
    shift
    if command -v xvfb-run >/dev/null; then
        xvfb-run --auto-servernum --server-args="-screen 0 ${size}x24 -noreset" "$@"
    else
        "$@"
    fi
}

# Set GODOT: to the one given, or one on the PATH, or on Debian to its build, which is fetched once.
need_godot() {
    GODOT=${GODOT:-$(command -v godot4 || command -v godot || true)}
    if [ -z "$GODOT" ] && [ -f /usr/share/keyrings/debian-archive-keyring.gpg ]; then
        GODOT=$("$root/scripts/get-godot")
    fi
    [ -n "$GODOT" ] || { echo "Godot 4.6 is needed. Put it on the PATH, or set GODOT to it." >&2 && return 1; }
    export GODOT
}
