#!/bin/sh
# private-engine.sh DIR [DOCKERD FLAGS...]: run a Docker engine, as root, that keeps everything
# under DIR and listens on DIR/docker.sock. It sets up no routing, so builds need --network host.
set -eu
dir=$1
shift
mkdir -p "$dir"
[ -f "$dir/daemon.json" ] || echo '{}' > "$dir/daemon.json"

# With --bridge=none dockerd deletes docker0, even another engine's. So then it gets its own bridge.
bridge=none
if [ -e /sys/class/net/docker0 ]; then
  bridge=tfenv$$
  ip link add $bridge type bridge
  trap 'ip link delete $bridge' EXIT
fi
dockerd --config-file "$dir/daemon.json" --host "unix://$dir/docker.sock" \
  --data-root "$dir/data" --exec-root "$dir/run" --pidfile "$dir/pid" \
  --iptables=false --ip-forward=false --ip-masq=false --bridge=$bridge "$@"
