#!/bin/sh
# Usage: environment.sh REQUIREMENT [UV_OPTION...]
# Installs the project (REQUIREMENT, such as ".[gpu]") into .venv at its pinned versions, unless that is already done.
set -eu
cd "$(dirname "$0")/.."
version=$(cat .python-version)

exit_with_error() {
    printf '%s\n' "$@" >&2
    exit 1
}

# One stamp file for each set of arguments. It includes the checkout's path, which an editable install refers to.
stamp_file=.venv/.installed-$(echo "$@" | cksum | cut -d ' ' -f 1)
checksum=$({ pwd -P; cat pyproject.toml constraints.txt; } | cksum)
if [ -x .venv/bin/python ] && [ "$(cat "$stamp_file" 2>/dev/null)" = "$checksum" ]; then
    exit 0
fi

sh scripts/uv.sh --version >/dev/null
if [ ! -e .venv ]; then
    sh scripts/uv.sh venv --no-project --quiet --python "$version" .venv ||
        exit_with_error "Python $version is needed. It is not on this machine, and uv could not download it." \
            "Check the connection, or install it yourself (for example: pyenv install $version). Then run make again."
fi
.venv/bin/python --version 2>/dev/null | grep -q "^Python $version\." ||
    exit_with_error ".venv is not a working Python $version environment. Delete it, then run make again."

echo "Installing the dependencies into .venv."
# Constraints and not requirements, so that unused extras and other platforms' packages are left out.
sh scripts/uv.sh pip install --python .venv --compile-bytecode --constraints constraints.txt --editable "$@" ||
    exit_with_error "The dependencies could not be installed. Check the connection and the free disk space, then run make again."
echo "$checksum" >"$stamp_file"
