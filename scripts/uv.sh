#!/bin/sh
# Runs uv, first installing it into .tools/ with any Python 3 that can.
set -eu
version=0.14.1
tools_directory="$(cd "$(dirname "$0")/.." && pwd)/.tools"
uv="$tools_directory/bin/uv"

install_with() {
    "$1" -m pip install --quiet --upgrade --target "$tools_directory" "uv==$version" ||
        { "$1" -m venv --clear "$tools_directory" && "$tools_directory/bin/python" -m pip install --quiet "uv==$version"; }
}

install_uv() (
    # Leave the checkout: its .python-version names a version for which a pyenv shim may have no interpreter.
    cd /
    export PIP_USER=false PIP_REQUIRE_VIRTUALENV=false
    error_message="No Python 3 was found. Install Python 3.8 or later, or uv."
    for python in python3 python /usr/bin/python3; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 8))' 2>/dev/null || continue
        if ! "$python" -c 'import pip' 2>/dev/null && ! "$python" -c 'import venv, ensurepip' 2>/dev/null; then
            error_message="Python 3 has neither pip nor venv. Install one (Debian, Ubuntu: apt install python3-venv), or uv."
        elif output=$(install_with "$python" 2>&1); then
            return 0
        else
            error_message="Could not download uv. Check the connection. pip said: $(echo "$output" | grep ERROR | tail -n 1)"
            break
        fi
    done
    echo "$error_message"
    return 1
)

if ! "$uv" --version >/dev/null 2>&1; then
    if uv pip install --help 2>/dev/null | grep -q -e --group; then
        uv=uv # the user's own, which is recent enough
    else
        echo "Installing uv into .tools/" >&2
        install_uv >&2
    fi
fi

# pyenv's shims hide every interpreter but the selected one.
for directory in "${PYENV_ROOT:-${HOME:-}/.pyenv}"/versions/3.*/bin; do
    if [ -d "$directory" ]; then PATH="$PATH:$directory"; fi
done
exec "$uv" "$@"
