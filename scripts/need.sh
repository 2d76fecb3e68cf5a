#!/bin/sh
# need.sh PROGRAM=PACKAGE...: see to it that each program is there. As root on Debian, install its
# package; otherwise say which to install. A PROGRAM with a slash in it is a file.
set -eu
updated=
for pair in "$@"; do
  program=${pair%=*} package=${pair#*=}
  if command -v "$program" >/dev/null || [ -f "$program" ]; then continue; fi
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "$program is missing. On Debian or Ubuntu: sudo apt-get install $package" >&2
    exit 3
  fi
  echo "Installing $package" >&2
  [ -n "$updated" ] || apt-get update -qq >/dev/null 2>&1 || true
  updated=yes
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes "$package" >/dev/null
done
