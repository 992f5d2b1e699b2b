"""The benchmarks that scripts/bench runs. Each module but `harness` has `run(setting)`."""
