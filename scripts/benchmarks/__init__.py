"""The benchmarks that scripts/bench runs. Each is a module with `run(setting)`."""
