import argparse
import importlib
import pkgutil
import tempfile
import time
from pathlib import Path

from .harness import Setting

HELPERS = ("__main__", "harness", "generate")


def main() -> None:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    known = [module.name for module in modules if module.name not in HELPERS]
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("--quick", action="store_true", help="little data, and one run of each")
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", help=", ".join(known))
    arguments = parser.parse_args()
    if not set(arguments.names) <= set(known):
        parser.error("the benchmarks are " + ", ".join(known))

    for name in arguments.names or known:
        print(f"\n### {name}\n\n| What | corefs | Peers, and corefs's speed against them |")
        print("|---|---|---|", flush=True)
        start = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="corefs-bench.") as scratch:
            setting = Setting(Path(scratch), arguments.quick)
            for figure in importlib.import_module(f"benchmarks.{name}").run(setting):
                print(f"| {figure.what} | {figure.measured} | {figure.peer} |", flush=True)
        print(f"\nThis took {time.monotonic() - start:.0f} s.")


main()
