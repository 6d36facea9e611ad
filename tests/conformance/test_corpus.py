"""The bundled cases and requirements."""

from collections import Counter

import msgspec

from conformance.corpus.case import topic_of
from conformance.corpus.loading import BUNDLED
from tests.support import ROOT


def test_every_requirement_has_a_case_or_a_unit_test(corpus):
    cited = {requirement for case in corpus.cases for requirement in case.requirements}
    assert [
        key for key, each in corpus.requirements.items() if key not in cited and not each.unit_tests
    ] == []


def test_named_unit_tests_exist(corpus):
    for test in (test for each in corpus.requirements.values() for test in each.unit_tests):
        file, name = test.split("::")
        assert f"def {name}(" in (ROOT / file).read_text(encoding="utf-8"), test


def test_every_case_cites_a_requirement(corpus):
    assert [case.id for case in corpus.cases if not case.requirements] == []


def test_each_level_of_an_autogen_requirement_has_cases_of_its_own(corpus):
    covered = {(key, case.level) for case in corpus.cases for key in case.requirements}
    for key, each in corpus.requirements.items():
        if each.level in ("must", "should") and not each.unit_tests:
            assert (key, each.level) in covered
        if each.should:
            assert (key, "should") in covered


def test_a_must_case_rests_on_must_requirements_alone(corpus):
    for case in corpus.cases:
        if case.level == "must":
            assert {corpus.requirements[key].level for key in case.requirements} == {"must"}, case.id


def test_no_two_cases_are_the_same(corpus):
    def substance(case):
        parts = [case.model, case.script, case.agents, case.assistant, case.steps, case.expect, case.any_of]
        return msgspec.json.encode(parts, order="sorted")

    counts = Counter(map(substance, corpus.cases))
    assert [case.id for case in corpus.cases if counts[substance(case)] > 1] == []


def test_each_topic_is_described(corpus):
    assert corpus.topics.keys() == {topic_of(case.id) for case in corpus.cases}


def test_each_topic_is_one_file(corpus):
    files = {path.relative_to(BUNDLED).with_suffix("").as_posix() for path in BUNDLED.rglob("*.yaml")}
    shared = {case.id for case in corpus.cases if case.id.replace("responses/", "portable/") in corpus.by_id}
    own = [case for case in corpus.cases if case.api == "chat" or case.id not in shared]
    assert {topic_of(case.id) for case in own} == {f for f in files if not f.endswith("requirements")}
