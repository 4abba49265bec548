#!/usr/bin/env bash
# Install a Debian package that some tests need, unless one of its programs is already on the PATH.
# Usage: install_program.sh PACKAGE PROGRAM...
set -euo pipefail
package=$1
shift
if command -v "$@"; then
    exit
elif command -v apt-get && [ "$(id -u)" = 0 ]; then
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends "$package"
else
    echo "Install $package with your package manager, and put $1 on the PATH." >&2
    exit 1
fi
