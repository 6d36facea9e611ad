"""JUnit XML. It has no expected failures, so a known one is skipped, as pytest does with xfail."""

from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from conformance.corpus.case import topic_of
from conformance.reports.explanation import explanation
from conformance.results import CaseResult, Results
from mockserver.terminal import printable

_COUNTED = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
_NOT_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\N{REPLACEMENT CHARACTER}")


def junit_xml(runs: Sequence[Results]) -> str:
    root = Element("testsuites")
    for run in runs:
        suite = SubElement(root, "testsuite", name=printable(run.implementation.label))
        for result in run.cases:
            stale = run.stale_known_failures.get(result.id)
            if stale is None:
                _add_outcome(_add_case(suite, result.id, result.seconds), result, run.requirements)
        for case_id, fate in run.stale_known_failures.items():
            SubElement(_add_case(suite, case_id, 0), "failure", message=f"a known failure that {fate}")
        suite.attrib.update({name: str(len(suite.findall(path))) for name, path in _COUNTED.items()})
        suite.set("time", f"{sum(result.seconds for result in run.cases):.3f}")
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml.decode().translate(_NOT_XML) + "\n"


def _add_case(suite: Element, case_id: str, seconds: float) -> Element:
    name = printable(case_id)
    return SubElement(suite, "testcase", classname=topic_of(name), name=name, time=f"{seconds:.3f}")


def _add_outcome(case: Element, result: CaseResult, requirements: Mapping[str, str]) -> None:
    if result.status == "pass":
        return
    if not result.fails_the_run:
        kind = "known failure" if result.known else "advice" if result.status == "fail" else "unsupported"
        why = " ".join([result.reason or result.advice, *result.differs])
        SubElement(case, "skipped", message=printable(f"{kind}: {why}"))
        return
    message = result.reason or f"{result.manner_in_words}: {result.title}"
    outcome = SubElement(case, "failure" if result.status == "fail" else "error", message=printable(message))
    outcome.text = "\n".join(map(printable, explanation(result, requirements)))
