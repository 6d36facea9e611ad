import pytest

from conformance.adapters.catalogue import ToolError, explode, plot
from conformance.adapters.kit import Answer, Ask, Setup, Turn, describe_error, perform_with
from conformance.protocol.assistant import Assistant, Options
from conformance.protocol.wire import Job
from mockserver import MockServer


def job(*asks, base_url="http://127.0.0.1:1/v1"):
    return Job(
        job=1, base_url=base_url, api_key="key", model="gpt-4o-mini", assistant=Assistant(), steps=list(asks)
    )


def ask(text, **turn):
    return Ask(turns=[Turn(text=text, **turn)])


async def test_each_step_has_its_own_runs_and_a_failed_step_stops_nothing():
    async def answer(step):
        if step.turns[0].text == "fail":
            explode()
        return Answer(text=plot([{"x": 1, "label": "a"}]))

    failed, answered = await perform_with(lambda setup: answer, job(ask("fail"), ask("plot")))

    assert (failed.error.kind, [run.name for run in failed.invocations]) == ("tool_error", ["explode"])
    assert answered.answer.text == "Plotted"
    assert [run.arguments for run in answered.invocations] == [{"points": [{"x": 1, "label": "a"}]}]


async def test_a_failure_to_build_is_every_step_s_error():
    def build(setup):
        raise ValueError("bad name")

    observations = await perform_with(build, job(ask("a"), ask("b")))

    assert [each.error.kind for each in observations] == ["invalid_configuration"] * 2
    assert "bad name" in observations[0].error.message


async def test_relative_image_urls_lie_below_the_base_url():
    async def answer(step):
        return Answer(output=step.turns[0].images)

    [seen] = await perform_with(
        lambda setup: answer, job(ask("a", images=["a.png?x=1", "data:image/png;base64,A//A"]))
    )

    assert seen.answer.output == ["http://127.0.0.1:1/v1/a.png?x=1", "data:image/png;base64,A//A"]


async def test_a_status_is_found_through_a_framework_s_wrapper():
    with MockServer({"replies": [{"error": {"status": 429}}]}) as mock:
        setup = Setup(mock.base_url, "key", "gpt-4o-mini", Assistant())
        client = setup.openai_client().with_options(http_client=type(setup.http_client())())
        with pytest.raises(RuntimeError) as wrapped:
            try:
                async with client:
                    await client.chat.completions.create(
                        model=setup.model, messages=[{"role": "user", "content": "Hi"}]
                    )
            except Exception as cause:
                raise RuntimeError("the service failed") from cause

    error = describe_error(wrapped.value)
    assert (error.kind, error.status) == ("http_error", 429)
    assert "raised in openai." in error.message


def test_a_cycle_of_causes_ends():
    first, second = ValueError("first"), ToolError("second")
    first.__cause__, second.__cause__ = second, first
    assert describe_error(first).kind == "tool_error"


def test_options_keep_zero_drop_null_and_can_be_renamed():
    setup = Setup("", "", "", Assistant(options=Options(temperature=0, stop=["END"])))
    assert setup.options(stop="stop_sequences") == {"temperature": 0, "stop_sequences": ["END"]}
