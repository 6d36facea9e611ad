"""Print the performance table. Needs Linux, two cores, wrk, taskset, Node.js and npm."""

import argparse
import shutil

from benchmarks.rows import GROUPS, Effort


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "groups", nargs="*", metavar="GROUP", help=f"any of: {', '.join(GROUPS)} (default: all)"
    )
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--seconds", type=int, default=2, help="the length of one round")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown)}")
    if missing := [tool for tool in ("wrk", "taskset", "node", "npm") if not shutil.which(tool)]:
        parser.error(f"install these first: {', '.join(missing)}")
    print("| Measure | Ours | Compared with | Target | Result |\n|---|---|---|---|---|")
    for name in args.groups or GROUPS:
        for row in GROUPS[name](Effort(args.rounds, args.seconds)):
            result = {True: "met", False: "**missed**", None: ""}[row.met]
            print(f"| {row.measure} | {row.ours} | {row.against} | {row.target} | {result} |", flush=True)


if __name__ == "__main__":
    main()
