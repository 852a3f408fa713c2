#!/bin/sh
# Makes ./configure in a clone. A release tarball already has it.
set -e
cd "$(dirname "$0")"
for tool in autoconf automake pkg-config; do
    if ! command -v $tool >/dev/null; then
        echo "autogen.sh: $tool is missing; install the package $tool" >&2
        exit 1
    fi
done
autoreconf --install
