#!/usr/bin/env bash
# Install PostgreSQL's programs where tests/support/postgres.py looks for them, unless they are already there.
set -euo pipefail
cd "$(dirname "$0")/.."
if command -v initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' || compgen -G '.postgres/bin/initdb'; then
    exit
elif command -v apt-get && [ "$(id -u)" = 0 ]; then
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends postgresql
elif command -v micromamba; then
    micromamba create -q -y -p "$PWD/.postgres" -c conda-forge postgresql
else
    echo "Install PostgreSQL with your package manager, and put its initdb on the PATH." >&2
    exit 1
fi
