#!/bin/bash
# with-engine.sh COMMAND...: run COMMAND with a Docker engine and a base image at hand.
set -euo pipefail
here=$(dirname "$0")
PATH=$PATH:/usr/sbin:/sbin

if ! docker info >/dev/null 2>&1; then
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "No Docker engine answers. Install one (https://docs.docker.com/engine/install/)," >&2
    echo "start it, and make sure that \`docker info\` works for your user." >&2
    exit 3
  fi
  "$here/need.sh" dockerd=docker.io docker=docker-cli ip=iproute2
  home=/var/lib/tfenv-engine
  export DOCKER_HOST=unix://$home/docker.sock TFENV_NETWORK=host
  unset DOCKER_CONTEXT DOCKER_TLS_VERIFY
  if ! docker info >/dev/null 2>&1; then
    mkdir -p $home
    setsid "$here/private-engine.sh" $home </dev/null >$home/log 2>&1 &
    for _ in $(seq 60); do docker info >/dev/null 2>&1 && break || sleep 1; done
    docker info >/dev/null || { tail $home/log >&2; exit 3; }
  fi
  echo "No Docker engine answered, so a private one is used:" >&2
  echo "  export DOCKER_HOST=$DOCKER_HOST TFENV_NETWORK=host" >&2
  echo "To stop it: kill \$(cat $home/pid)" >&2
fi

has_image() { docker image inspect "$1" >/dev/null 2>&1; }

default=debian:bookworm-slim
if [ -z "${TFENV_BASE:-}" ] && ! has_image $default && ! timeout 120 docker pull -q $default >/dev/null 2>&1; then
  export TFENV_BASE=tfenv-base:bookworm
  echo "$default cannot be pulled, so a base made by mmdebstrap is used: export TFENV_BASE=$TFENV_BASE" >&2
  if ! has_image $TFENV_BASE; then
    "$here/need.sh" mmdebstrap=mmdebstrap
    archive=$(mktemp --suffix .tar)
    mmdebstrap --quiet --variant=minbase bookworm "$archive"
    docker import "$archive" $TFENV_BASE >/dev/null
    rm "$archive"
  fi
fi

exec "$@"
