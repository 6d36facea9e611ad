"""What the commands that replay have in common."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

from mockserver.cassettes.replay.matching import compile_mask, field_path
from mockserver.terminal import note

_LISTED = 20


def add_matching_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("replaying recordings")
    group.add_argument(
        "--ignore",
        action="append",
        default=[],
        type=partial(_checked, field_path),
        metavar="FIELD",
        help="leave a request field out of matching, such as user or 'messages[*].name'; may be repeated",
    )
    group.add_argument(
        "--mask",
        action="append",
        default=[],
        type=partial(_checked, compile_mask),
        metavar="REGEX",
        help="leave text that matches out of matching, such as a timestamp in a prompt; may be repeated",
    )
    flags = {
        "--normalize-ids": "match tool-call ids by position, for clients that make up their own",
        "--in-order": "answer in recorded order, without comparing request bodies",
        "--no-repeat": "refuse a request once its recordings are used up, instead of repeating the last",
        "--realtime": "wait as long as the upstream did, where the cassette has its timing",
    }
    for flag, meaning in flags.items():
        group.add_argument(flag, action="store_true", help=meaning)


def matching(args: argparse.Namespace) -> dict[str, Any]:
    """The options as `Replay` takes them."""
    return {
        "ignore": args.ignore,
        "mask": args.mask,
        "normalize_ids": args.normalize_ids,
        "in_order": args.in_order,
        "repeat": not args.no_repeat,
        "realtime": args.realtime,
    }


def report_unplayed(lines: list[str]) -> None:
    if lines:
        more = [f"and {len(lines) - _LISTED} more"] if len(lines) > _LISTED else []
        note("\n  ".join([f"Unplayed recordings: {len(lines)}", *lines[:_LISTED], *more]))


def _checked(check: Callable[[str], object], text: str) -> str:
    try:
        check(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text
