"""Every schema, name and id that the reference makes up passes the mock's checks, over a real socket."""

import asyncio
import collections
import dataclasses
import datetime
import decimal
import enum
import inspect
import json
import math
import pathlib
import uuid
from typing import Annotated, Any, Literal, NamedTuple, Optional, Union

import httpx2
import jsonschema
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from openai import AsyncOpenAI
from pydantic import AnyUrl, BaseModel, Field, create_model
from typing_extensions import TypedDict

import reference_impl as ref
from tests.reference.helpers import HI, MODEL, TLS

examples = settings(
    max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


class Unit(enum.Enum):
    C = "celsius"
    K = 0


class Tree(BaseModel):
    """A tree."""

    span: tuple[int, int]
    weight: float = math.inf
    children: list["Tree"] = []


class Cat(BaseModel):
    kind: Literal["cat"]
    items: list = Field(default=[{"type": "array"}], alias="$ref")


class Dog(BaseModel):
    kind: Literal["dog"]


@dataclasses.dataclass
class Box:
    sides: tuple[float, float, float]


class Pair(NamedTuple):
    key: str
    value: int = 0


class Movie(TypedDict, total=False):
    cast: set[str]


class Plain:
    """A class that only Semantic Kernel can describe."""

    corner: tuple[int, int]
    tags: list


PET = Annotated[Cat | Dog, Field(discriminator="kind")]
LEAVES = [
    *(str, int, float, bool, bytes, Any, object, list, tuple, set, dict, tuple[()], collections.deque),
    *(datetime.date, datetime.timedelta, decimal.Decimal, uuid.UUID, pathlib.Path, AnyUrl),
    *(Literal["a"], Literal[1, "b", None], Annotated[float, Field(le=math.inf)]),
    *(Unit, Tree, Box, Pair, Movie, PET),
]
WRAPPERS = [
    lambda one, two: list[one],
    lambda one, two: tuple[one, ...],
    lambda one, two: tuple[one, two],
    lambda one, two: dict[str, one],
    lambda one, two: Optional[one],  # noqa: UP045
    lambda one, two: Union[one, two],  # noqa: UP007
    lambda one, two: create_model("Made", one=(one, ...), two=(two, None)),
]
types = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.builds(lambda wrap, one, two: wrap(one, two), st.sampled_from(WRAPPERS), inner, inner),
    max_leaves=4,
)
defaults = st.sampled_from([inspect.Parameter.empty, None])
identifiers = st.builds(
    lambda stem, times: stem * times,
    st.text("az_Z9é天", min_size=1, max_size=8).filter(str.isidentifier),
    st.sampled_from([1, 8, 40]),
)


@pytest.fixture(scope="module")
def sent(server):
    """`sent(messages, **options)` is the request that the mock accepted, and raises if it refused."""

    async def send(base_url, messages, options):
        async with httpx2.AsyncClient(verify=TLS) as http:
            client = AsyncOpenAI(base_url=base_url, api_key="sk-test", max_retries=0, http_client=http)
            agent = ref.OpenAIChatAgent(client, MODEL, "assistant").register_message_connector()
            await agent.generate_reply(messages, ref.GenerateReplyOptions(**options))

    def sent(messages=(HI,), **options):
        with server.mount({"replies": ["ok"]}) as mount:
            asyncio.run(send(mount.base_url, messages, options))
            return mount.requests[0].body

    return sent


def function_of(name, annotation, default):
    def function(**arguments): ...

    parameter = inspect.Parameter(
        "value", inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default
    )
    function.__signature__, function.__name__ = inspect.Signature([parameter]), name
    return function


def check_schema(schema):
    """What the mock cannot see: every reference leads somewhere."""
    jsonschema.Draft202012Validator.check_schema(schema)
    for reference in json.dumps(schema).split('"$ref": "')[1:]:
        assert reference.partition('"')[0].removeprefix("#/$defs/") in schema["$defs"]


def with_each_leaf(**others):
    def decorate(test):
        for leaf in LEAVES:
            test = example(annotation=leaf, **others)(test)
        return test

    return decorate


@examples
@with_each_leaf(name="f", default=None)
@given(name=identifiers, annotation=types, default=defaults)
def test_a_tool_of_any_name_and_type(sent, name, annotation, default):
    (offered,) = sent(functions=[ref.tool(function_of(name, annotation, default)).contract])["tools"]
    check_schema(offered["function"]["parameters"])


@examples
@with_each_leaf(default=None)
@example(annotation=Plain, default=None)
@example(annotation=tuple[Plain, list[Plain]], default=inspect.Parameter.empty)
@given(annotation=types, default=defaults)
def test_a_kernel_function_of_any_type(sent, annotation, default):
    functions = pytest.importorskip("semantic_kernel.functions")
    try:
        method = functions.kernel_function(function_of("f", annotation, default))
        function = functions.KernelFunctionFromMethod(method)
    except Exception:  # the kernel itself refuses some types
        assert annotation not in (str, list, Plain)
        return
    (offered,) = sent(functions=[ref.to_function_contract(function)])["tools"]
    check_schema(offered["function"]["parameters"])


@pytest.mark.parametrize(
    "schema",
    [{"type": "array"}, Tree.model_json_schema(), create_model("M", dog=(Dog, ...)).model_json_schema()],
)
def test_a_parameter_given_as_a_schema(sent, schema):
    contract = ref.FunctionContract("f", parameters=[ref.FunctionParameterContract("value", schema)])
    check_schema(sent(functions=[contract])["tools"][0]["function"]["parameters"])


@examples
@with_each_leaf(name="Page[Item]")
@given(name=identifiers, annotation=types)
def test_an_output_model_of_any_name_and_field(sent, name, annotation):
    wanted = sent(output_schema=create_model(name, value=(annotation, ...)))["response_format"]["json_schema"]
    check_schema(wanted["schema"])
    assert len(wanted["name"]) <= 64


def test_a_recursive_output_model(sent):
    wanted = sent(output_schema=Tree)["response_format"]["json_schema"]
    check_schema(wanted["schema"])
    assert (wanted["name"], wanted["description"]) == ("Tree", "A tree.")


@examples
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["f", "g" * 39, "g" * 64]), st.sampled_from([None, "", "a", "f_1", "f_1_"])
        ),
        min_size=1,
        max_size=12,
    )
)
def test_calls_of_any_name_with_missing_or_clashing_ids(sent, named):
    calls = [ref.ToolCall(name, "{}", call_id, str(number)) for number, (name, call_id) in enumerate(named)]
    aggregate = ref.AggregateMessage(ref.ToolCallMessage(calls), ref.ToolCallResultMessage(calls))
    _, _, assistant, *results = sent([HI, aggregate])["messages"]
    ids = [call["id"] for call in assistant["tool_calls"]]
    assert (len(set(ids)), ids) == (len(calls), [result["tool_call_id"] for result in results])
    assert max(map(len, ids)) <= 40


def test_names_that_must_change_stay_apart():
    names = ["天气", "时间", "a" * 200, "a" * 201]
    assert len({ref.tool(function_of(name, int, None)).contract.name for name in names}) == len(names)
