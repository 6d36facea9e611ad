"""The mutation score's arithmetic and labels. `make mutation` runs the mutants themselves."""

import pkgutil

import pytest

from tests.support import ROOT
from tools.mutation.survivors import SAMPLE, Group, Outcome, read_labels, report


def test_each_score_leaves_out_only_what_it_says():
    labels = ["equivalent", "unobservable", "wording", "unspecified", "gap"]
    groups = [Group(label, "why", {"m:f": [label]}) for label in labels]
    table, problems = report([Outcome("m:f x", "a/b/c"), *(Outcome(f"m:f {x}") for x in labels)], groups)
    scores = [row.split(" | ")[1] for row in table.splitlines()[-3:]]
    assert (scores, problems) == (["1 of 6 (16.7%) |", "1 of 4 (25.0%) |", "1 of 3 (33.3%) |"], [])


def test_a_survivor_without_a_label_is_a_gap_and_a_stale_label_is_named():
    groups = [Group("equivalent", "why", {"m:f": ["old", "not drawn"]})]
    table, problems = report([Outcome("m:f new"), Outcome("m:f old", "a/b/c")], groups)
    assert problems == ["no label: m:f new", "labelled, but caught: m:f old"]
    assert "no case fails | 1 |" in table


def test_the_labels_name_real_functions_and_add_up_to_the_published_table():
    pytest.importorskip("semantic_kernel")
    groups = read_labels()
    survivors = []
    for function, changes in (item for group in groups for item in group.mutants.items()):
        pkgutil.resolve_name(f"reference_impl.{function}")
        survivors += [Outcome(f"{function} {change}") for change in changes]
    caught = [Outcome(str(number), "a/b/c") for number in range(SAMPLE - len(survivors))]
    assert report(survivors + caught, groups)[0] in (ROOT / "docs/reference/proofs.md").read_text("utf-8")
