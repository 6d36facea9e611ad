import datetime
import json
from enum import Enum
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel

pytest.importorskip("semantic_kernel")

from semantic_kernel import Kernel
from semantic_kernel.connectors.ai.open_ai import OpenAIChatCompletion
from semantic_kernel.core_plugins import MathPlugin, TextPlugin, TimePlugin, WebSearchEnginePlugin
from semantic_kernel.functions import (
    FunctionResult,
    KernelFunctionFromMethod,
    KernelParameterMetadata,
    kernel_function,
)

from reference_impl import (
    InvalidArgumentsError,
    InvalidConfigurationError,
    InvalidContractError,
    KernelPluginMiddleware,
    SemanticKernelAgent,
    ToolCall,
    ToolCallMessage,
    to_chat_tool,
    to_function_contract,
)
from tests.reference.helpers import BASKETS, MODEL, NULLABLE, Scripted, calling, calls, reply_of


class Unit(Enum):
    C = "celsius"


class Point(BaseModel):
    x: int
    label: str | None = None


class Plain:
    x: int

    def __init__(self, x):
        self.x = x


def middleware_of(function, kernel=None):
    kernel = kernel or Kernel()
    if not isinstance(function, KernelFunctionFromMethod):
        function = kernel_function(function, name="f")
    return KernelPluginMiddleware(kernel, kernel.add_functions("plugin", [function]))


def builtin(plugin):
    kernel = Kernel()
    return KernelPluginMiddleware(kernel, kernel.add_plugin(plugin, "builtin"))


async def call(middleware, name="f", /, **arguments):
    agent = Scripted().register_middleware(middleware)
    return (await agent.send(ToolCallMessage([ToolCall(name, json.dumps(arguments))]))).text


def taking(annotation):
    """A plugin of one function that keeps what it is given."""
    received = []

    def function(value: annotation):
        received.append(value)

    return middleware_of(function), received


@pytest.mark.parametrize(
    ("annotation", "given", "expected"),
    [
        (bool, False, False),
        (float, 2, 2.0),
        (str | None, None, None),
        (int | None, None, None),
        (Annotated[str | None, "A note."], None, None),
        (int | str, "3", "3"),
        (Unit, "celsius", Unit.C),
        (Literal["only"], "only", "only"),
        (Literal["a", "b"], "b", "b"),
        (list[Unit], ["celsius"], [Unit.C]),
        (list[str | None], ["a", None], ["a", None]),
        (tuple[int, str], [1, "a"], (1, "a")),
        (Point, {"x": 1}, Point(x=1)),
        (dict[str, Point], {"p": {"x": 1}}, {"p": Point(x=1)}),
        (datetime.date, "2024-02-29", datetime.date(2024, 2, 29)),
    ],
)
async def test_an_argument_arrives_as_its_declared_type(annotation, given, expected):
    middleware, received = taking(annotation)
    await call(middleware, value=given)
    assert [(value, type(value)) for value in received] == [(expected, type(expected))]


@pytest.mark.parametrize(
    ("annotation", "given"),
    [
        (bool, "false"),
        (int, "3"),
        (int, 3.9),
        (str, None),
        (str, 3),
        (Unit, "kelvin"),
        (Literal["a", "b"], "c"),
        (list[int], ["1"]),
        (dict[str, int], {"a": "x"}),
        (Point, {"x": "1"}),
    ],
)
async def test_a_wrong_type_is_never_coerced(annotation, given):
    middleware, received = taking(annotation)
    with pytest.raises(InvalidArgumentsError) as raised:
        await call(middleware, value=given)
    assert (raised.value.parameter, received) == ("value", [])


def test_schemas_keep_what_the_kernels_own_lose():
    def function(mode: Annotated[Literal["a", "b"], "The mode."], point: Point): ...

    properties = middleware_of(function).functions[0].parameters_schema["properties"]
    assert properties["mode"] == {"type": "string", "enum": ["a", "b"], "description": "The mode."}
    assert properties["point"]["required"] == ["x"]


async def test_every_kind_of_default():
    def function(maybe: int | None, zero: int = 0, no: bool = False, empty: str = "", old: int = None):  # noqa: RUF013
        return [maybe, zero, no, empty, old]

    middleware = middleware_of(function)
    assert middleware.functions[0].parameters_schema["required"] == []
    assert await call(middleware) == '[null, 0, false, "", null]'


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (False, "false"),
        ([], "[]"),
        ([1, 2], "[1, 2]"),
        ({"a": 1, "é": 2}, '{"a": 1, "é": 2}'),
        (Point(x=1), '{"x": 1, "label": null}'),
        (Plain(1), '{"x": 1}'),
        (Unit.C, "celsius"),
        ('"quoted"', '"quoted"'),
        (None, ""),
    ],
)
async def test_a_result_loses_nothing(value, text):
    async def function():
        return value

    assert await call(middleware_of(function)) == text


async def test_injected_parameters_are_neither_offered_nor_taken_from_the_model():
    ours = Kernel()

    def function(
        kernel: Kernel,
        settings: str,
        user: Annotated[str, {"include_in_function_choices": False}] = "me",
        **rest,
    ):
        return [kernel is ours, settings, user, rest]

    middleware = middleware_of(function, ours)
    assert [parameter.name for parameter in middleware.functions[0].parameters] == ["settings"]
    assert await call(middleware, kernel="x", settings="dark", user="root") == '[true, "dark", "me", {}]'


async def test_a_filter_sees_typed_arguments_and_may_replace_the_result():
    kernel, seen = Kernel(), []

    @kernel.filter("function_invocation")
    async def censor(context, next):
        await next(context)
        seen.append((context.function.fully_qualified_name, dict(context.arguments), context.result.value))
        context.result = FunctionResult(function=context.function.metadata, value="hidden")

    def function(unit: Unit):
        return "secret"

    assert await call(middleware_of(function, kernel), unit="celsius") == "hidden"
    assert seen == [("plugin-f", {"unit": Unit.C}, "secret")]


async def test_the_plugin_itself_is_left_as_it_was():
    middleware, received = taking(int)
    await middleware.kernel.invoke(middleware.plugin["f"], value="3")
    assert received == [3]


async def test_the_functions_own_exception_reaches_the_caller():
    def function():
        raise KeyError("boom")

    with pytest.raises(KeyError, match="boom"):
        await call(middleware_of(function))


async def test_a_plain_class_is_built_by_the_kernel():
    middleware, received = taking(Plain)
    await call(middleware, value={"x": 1})
    assert [(type(value), value.x) for value in received] == [(Plain, 1)]


async def test_an_unannotated_parameter_takes_any_json():
    assert await call(middleware_of(lambda value: [value]), value=False) == "[false]"


def described_only_by(**metadata):
    method = kernel_function(lambda **given: given, name="f")
    return middleware_of(
        KernelFunctionFromMethod(method, parameters=[KernelParameterMetadata(name="n", **metadata)])
    )


async def test_a_parameter_known_only_by_its_schema_is_checked_against_it():
    middleware = described_only_by(schema_data={"type": "integer"})
    assert await call(middleware, n=1) == '{"n": 1}'
    with pytest.raises(InvalidArgumentsError):
        await call(middleware, n="1")


async def test_a_parameter_with_no_type_is_an_error_once_supplied():
    middleware = described_only_by(type=None)
    assert await call(middleware) == "{}"
    with pytest.raises(InvalidContractError):
        await call(middleware, n=1)


async def test_a_prompt_function(host):
    model, kernel = host("Bonjour"), Kernel()
    kernel.add_service(OpenAIChatCompletion(ai_model_id=MODEL, async_client=model.client))
    kernel.add_function("words", function_name="f", prompt="Translate {{$text}}")
    assert await call(KernelPluginMiddleware(kernel, kernel.get_plugin("words")), text="Hello") == "Bonjour"
    assert model.bodies[0]["messages"] == [{"role": "user", "content": "Translate Hello"}]


async def test_the_math_plugin_on_a_model(host, stream):
    model = host(calling("Subtract", {"input": 2, "amount": 2}))
    assert (await reply_of(model.agent(builtin(MathPlugin())), stream)).text == "0.0"
    assert [tool["function"]["name"] for tool in model.bodies[0]["tools"]] == ["Add", "Subtract"]


async def test_the_text_and_time_plugins():
    assert await call(builtin(TextPlugin()), "uppercase", input="abc") == "ABC"
    time = builtin(TimePlugin())
    assert all(contract.parameters_schema["type"] == "object" for contract in time.functions)
    assert abs(int(await call(time, "year")) - datetime.date.today().year) <= 1


async def test_the_web_search_plugin_on_a_local_connector():
    class Shelf:
        async def search(self, query, num_results, offset):
            return [page for page in ("a, b and c", "b alone", "c") if query in page][offset:][:num_results]

    search = builtin(WebSearchEnginePlugin(Shelf()))
    assert await call(search, "search", query="b") == '["a, b and c"]'
    assert await call(search, "search", query="b", num_results=5) == '["a, b and c", "b alone"]'
    assert await call(search, "search", query="z") == "[]"


@pytest.mark.parametrize("function", BASKETS)
async def test_a_default_is_optional_and_no_two_calls_share_it(function):
    middleware = middleware_of(function)
    assert middleware.functions[0].parameters_schema["required"] == []
    assert [await call(middleware) for _ in range(2)] == ["1", "1"]


@pytest.mark.parametrize("annotation", NULLABLE)
async def test_a_default_of_none_allows_null(annotation):
    def function(value: annotation = None):
        return repr(value)

    assert await call(middleware_of(function), value=None) == "None"


async def test_two_plugins_check_every_call_and_then_run_each_in_order(host, stream):
    log = []

    def plugin(name):
        def function(amount: int):
            log.append((name, amount))

        return middleware_of(KernelFunctionFromMethod(kernel_function(function, name=name)))

    model = host(calls(pay=[1], refund=["two"]), calls(refund=[1], pay=[2]))
    agent = model.agent(plugin("pay"), plugin("refund"))
    with pytest.raises(InvalidArgumentsError):
        await reply_of(agent, stream)
    await reply_of(agent, stream)
    assert log == [("refund", 1), ("pay", 2)]


def test_a_kernel_function_becomes_a_contract_and_then_a_chat_tool():
    @kernel_function(description="Get the weather.")
    def weather(city: Annotated[str, "Where."], days: int = 1) -> str: ...

    contract = to_function_contract(KernelFunctionFromMethod(weather, "plugin"))
    properties = {"city": {"type": "string", "description": "Where."}, "days": {"type": "integer"}}
    assert to_chat_tool(contract) == {
        "type": "function",
        "function": {
            "name": "weather",
            "description": "Get the weather.",
            "parameters": {"type": "object", "properties": properties, "required": ["city"]},
        },
    }


def test_a_plugin_on_the_kernels_own_agent_is_told_where_it_belongs():
    agent = SemanticKernelAgent(Kernel(), "assistant").register_message_connector()
    with pytest.raises(InvalidConfigurationError, match="add_plugin"):
        agent.register_middleware(builtin(MathPlugin()))


def test_an_object_that_the_kernel_has_not_made_a_plugin_of():
    with pytest.raises(InvalidConfigurationError, match="add_plugin"):
        KernelPluginMiddleware(Kernel(), MathPlugin())
