"""Print the performance table. Needs Linux, two cores, wrk, taskset, Node.js and npm."""

import argparse
import compileall
import shutil
from importlib.util import find_spec

from benchmarks.rows import GROUPS, Effort
from benchmarks.servers import ROOT


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "groups", nargs="*", metavar="GROUP", help=f"any of: {', '.join(GROUPS)} (default: all)"
    )
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--seconds", type=int, default=1, help="the length of one round")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown)}")
    if missing := [tool for tool in ("wrk", "taskset", "node", "npm") if not shutil.which(tool)]:
        parser.error(f"install these first: {', '.join(missing)}")
    compileall.compile_dir(ROOT / "mockserver", quiet=1)  # as pip does, or each start would compile it anew
    install = "with uvloop" if find_spec("uvloop") else "plain install"
    print(f"| Measure | Ours ({install}) | Compared with |\n|---|---|---|")
    for name in args.groups or GROUPS:
        for row in GROUPS[name](Effort(args.rounds, args.seconds)):
            print(f"| {row.measure} | {row.ours} | {row.against} |", flush=True)


if __name__ == "__main__":
    main()
