#!/bin/sh
# How many jobs this machine can carry: one for each core and 4 GB of memory.
set -eu
bytes=$(($(awk '/^MemTotal:/ { print $2 }' /proc/meminfo) * 1024))
for file in /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes; do
  limit=$(cat "$file" 2>/dev/null || echo max)
  if [ "$limit" != max ] && [ "$limit" -lt "$bytes" ]; then bytes=$limit; fi
done
jobs=$((bytes / 4000000000))
cores=$(nproc)
echo $((jobs < 1 ? 1 : jobs < cores ? jobs : cores))
