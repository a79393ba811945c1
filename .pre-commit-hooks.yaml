- id: watchdog-lint
  name: watchdog-lint
  description: Finds unbounded device loops and unchecked kernel launches in CUDA sources.
  entry: watchdog-lint
  language: system
  files: \.(cu|cuh)$
  # It runs its files side by side itself, and they share precompiled headers.
  require_serial: true
