#!/bin/sh
# download.sh FILE SHA256 URL
set -eu
# shellcheck source=/dev/null
. /run/host/env.sh
curl --fail --silent --show-error --location --retry 3 --output "$1" "$3"
echo "$2  $1" | sha256sum --check
