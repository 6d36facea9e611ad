"""Prints the mutation scores, and exits with 1 if survivors.yaml is out of date. A stopped run resumes."""

import argparse
import hashlib
import sys
from importlib.metadata import version
from os.path import getmtime
from pathlib import Path

import msgspec

from tools.mutation.bench import Bench
from tools.mutation.mutants import Mutant, mutants_of
from tools.mutation.search import outcomes
from tools.mutation.survivors import SAMPLE, Outcome, read_labels, report

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "reference_impl"
RUNS = ROOT / "build" / "mutation"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.mutation", description=__doc__)
    parser.add_argument("--sample", type=int, default=SAMPLE, help="how many mutants to draw (%(default)s)")
    parser.add_argument("--seed", default="1", help="what the draw depends on (default: 1)")
    arguments = parser.parse_args()
    RUNS.mkdir(parents=True, exist_ok=True)
    journal = RUNS / f"{_fingerprint()}.jsonl"
    everything = mutants_of(PACKAGE)
    mutants = _sample(everything, arguments.sample, arguments.seed)
    print(f"Trying {len(mutants)} of {len(everything)} mutants.", flush=True)
    wanted = {mutant.id for mutant in mutants}
    done = {each.mutant for each in _read(journal)} & wanted
    if pending := [mutant for mutant in mutants if mutant.id not in done]:
        earlier = [each for path in sorted(RUNS.glob("*.jsonl"), key=getmtime) for each in _read(path)]
        hints = {each.mutant: each.caught_by for each in earlier if each.caught_by}
        bench = Bench(PACKAGE)
        print(f"{len(bench.cases)} cases pass without a mutant. Outcomes go to {journal}.", flush=True)
        with journal.open("ab", buffering=0) as file:
            for number, outcome in enumerate(outcomes(bench, pending, hints), len(done) + 1):
                file.write(msgspec.json.encode(outcome) + b"\n")
                if number % 200 == 0:
                    print(f"{number} of {len(mutants)} mutants", flush=True)
    table, problems = report([each for each in _read(journal) if each.mutant in wanted], read_labels())
    print(*problems, table, sep="\n")
    return bool(problems)


def _sample(mutants: list[Mutant], size: int, seed: str) -> list[Mutant]:
    """Drawn by a digest of each id, so that an edit to one function leaves the rest of the sample alone."""
    ranked = sorted(mutants, key=lambda mutant: hashlib.sha256(f"{seed} {mutant.id}".encode()).digest())
    drawn = set(ranked[:size])
    return [mutant for mutant in mutants if mutant in drawn]


def _read(journal: Path) -> list[Outcome]:
    return msgspec.json.Decoder(Outcome).decode_lines(journal.read_bytes()) if journal.exists() else []


def _fingerprint() -> str:
    """Outcomes hold only for the code and cases that gave them."""
    digest = hashlib.sha256(version("mutmut").encode())
    for package in ("reference_impl", "conformance", "mockserver"):
        for path in sorted((ROOT / package).rglob("*")):
            if path.suffix in (".py", ".yaml"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


if __name__ == "__main__":
    sys.exit(main())
