"""Every published figure is measured here. `python -m benchmarks --help` says how."""
