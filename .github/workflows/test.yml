name: test

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "41 2 * * 0"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # The tests start engines of their own and fetch Debian's packages, so they get a Debian root.
    container:
      image: debian:bookworm
      options: --privileged --volume /mnt/tfenv:/var/lib/tfenv-engine --volume /mnt/tmp:/var/tmp
    timeout-minutes: 150
    env:
      TMPDIR: /var/tmp
    steps:
      - run: apt-get update && apt-get install --yes git make python3-venv
      - uses: actions/checkout@v4
      - run: bash .ci/run
      - if: github.event_name == 'schedule'
        run: make test-matrix
