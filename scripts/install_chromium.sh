#!/usr/bin/env bash
# Install the browser that tests/web/test_app.py drives, unless one is already there.
set -euo pipefail
if command -v chromium || command -v chromium-browser || command -v google-chrome; then
    exit
elif command -v apt-get && [ "$(id -u)" = 0 ]; then
    apt-get update -q
    DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends chromium
else
    echo "Install Chromium with your package manager, and put it on the PATH." >&2
    exit 1
fi
