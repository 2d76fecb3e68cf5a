# yaml-language-server: $schema=matrix.schema.json
#
# The environments that ship with tfenv: one for each architecture, with their locks in locks/.
version: 1

environments:
  kepler: {gpu: Tesla K80}
  maxwell: {gpu: sm_50}
  pascal: {gpu: [sm_60, sm_61]}
  volta: {gpu: sm_70}
  turing: {gpu: sm_75}
  ampere: {gpu: sm_86}
  a100: {gpu: sm_80}
  ada: {gpu: sm_89}
  hopper: {gpu: sm_90}
  blackwell: {gpu: sm_120}

  # These take hours, so --all leaves them out unless --include-source is given.
  maxwell-source: {gpu: 5.0, tensorflow: 2.15, method: source}
  ampere-source: {gpu: 8.6, method: source}
