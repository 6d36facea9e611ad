import pytest
from msgspec import UNSET

from conformance.corpus.patterns import OPERATORS, differences, matches
from mockserver.documents.differences import Difference

# A pattern, a value that it matches, and values that it does not.
TABLE = [
    (1, 1.0, [True, "1", UNSET]),
    (False, False, [0, None, UNSET]),
    (None, UNSET, ["", 0, False, []]),
    ({}, {"a": 1}, [None, UNSET, []]),
    ({"a": None}, {}, [{"a": 0}, None]),
    ({"a": {"b": 1}}, {"a": {"b": 1, "c": 2}}, [{"a": {}}, {"a": 1}]),
    ({"$$ref": "x"}, {"$ref": "x"}, [{"ref": "x"}]),
    ([1, 2], [1, 2], [[2, 1], [1], [1, 2, 3], None]),
    ([], [], [None, UNSET, [1]]),
    ({"$present": True}, "", [None, UNSET]),
    ({"$absent": True}, UNSET, [None, 0]),
    ({"$present": False}, None, [0]),
    ({"$any_of": [1, None]}, UNSET, [2]),
    ({"$all_of": [{"a": 1}, {"b": 2}]}, {"a": 1, "b": 2}, [{"a": 1}]),
    ({"$not": 1}, 2, [1]),
    ({"$exact": {"a": [{"b": 1}]}}, {"a": [{"b": 1}]}, [{"a": [{"b": 1, "c": None}]}, {"a": [{"b": True}]}]),
    ({"$contains": ["a", "b"]}, "ba", ["a", ["a", "b"], None]),
    ({"$regex": "^a+$"}, "aa", ["ab", 1]),
    ({"$json": {"a": 1}}, '{"a": 1}', ['{"a": 1', {"a": 1}, UNSET, '{"a": 2}']),
    ({"$text": {"$contains": "b"}}, [{"k": "a"}, "b"], [[{"b": "a"}]]),
    ({"$keys": {"$includes": ["b"]}}, [{"a": {"b": 1}}], [{"a": "b"}]),
    ({"$unlisted": {"a": None}}, {}, [{"a": 1}]),
    ({"$min": 1, "$max": 2}, 2, [0, 3, True, "1"]),
    ({"$length": {"$min": 2}}, [1, 2], [[1], 5, UNSET]),
    ({"$includes": [1, 3]}, [1, 2, 3], [[3, 1], [1], None]),
    ({"$unordered": [{}, {"a": 1}]}, [{"a": 1}, {"a": 2}], [[{"a": 2}, {"a": 2}], [{"a": 1}]]),
    ({"$unordered": [1, 1, 2]}, [1, 2, 1], [[1, 2, 2]]),
    ({"$first": 1}, [1, 2], [[2, 1], []]),
    ({"$last": 1}, [2, 1], [[1, 2], [], "1"]),
    ({"$every": {"$min": 1}}, [1, 2], [[1, 0], None]),
    ({"$ends_with": [2, 3]}, [1, 2, 3], [[3], [2, 3, 4]]),
    ({"$distinct": "id"}, [{"id": 1}, {"id": 2}], [[{"id": 1}, {"id": 1}], [1, 2]]),
    ({"$length": 1, "a": 1}, {"a": 1}, [{"a": 1, "b": 2}, {"b": 1}]),
]


@pytest.mark.parametrize(("pattern", "good", "bad"), TABLE, ids=[str(row[0]) for row in TABLE])
def test_pattern(pattern, good, bad):
    assert matches(pattern, good)
    assert [value for value in bad if matches(pattern, value)] == []


def test_the_table_has_every_operator():
    assert {key for pattern, *_ in TABLE if isinstance(pattern, dict) for key in pattern} >= OPERATORS


def test_each_difference_has_its_own_path():
    pattern = {"a": [{"b": 1, "c": 2}], "d": {"$last": {"$json": {"e": 3}}}}
    actual = {"a": [{"b": 0}], "d": ["", '{"e": 4}']}
    assert list(differences(pattern, actual, "")) == [
        Difference("a[0].b", 1, 0),
        Difference("a[0].c", 2, UNSET),
        Difference("d[1]<json>.e", 3, 4),
    ]


@pytest.mark.parametrize("operator", ["$includes", "$unordered"])
def test_a_missing_item_is_compared_with_the_nearest(operator):
    pattern = {operator: [{"role": "user"}, {"calls": [{"id": "A", "name": "f"}]}]}
    actual = [{"role": "user"}, {"calls": [{"id": "AA", "name": "f"}]}]
    assert list(differences(pattern, actual, "")) == [Difference("[1].calls[0].id", "A", "AA")]
