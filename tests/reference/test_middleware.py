import io

import pytest

from reference_impl import (
    FunctionCallMiddleware,
    InvalidConfigurationError,
    PrintMessageMiddleware,
    Role,
    TextMessage,
)
from tests.reference.helpers import Scripted, calling, reply_of


async def shout(messages, options, agent):
    reply = await agent.generate_reply(messages, options)
    return TextMessage(Role.ASSISTANT, reply.text.upper(), reply.sender)


async def test_a_function_is_middleware_and_streaming_does_not_bypass_it(host, stream):
    assert (await reply_of(host("quiet").agent(shout), stream)).text == "QUIET"


async def test_middleware_that_does_not_stream_may_stand_inside_the_connector(host, stream):
    async def pass_on(messages, options, agent):
        return await agent.generate_reply(messages, options)

    agent = host("ok").bare().register_middleware(pass_on).register_message_connector()
    assert (await reply_of(agent, stream)).text == "ok"


async def test_registering_leaves_the_first_agent_as_it_was(host):
    agent = host("one", "two").agent()
    loud = agent.register_middleware(shout)
    assert [(await each.send("hi")).text for each in (loud, agent)] == ["ONE", "two"]


def test_an_agent_of_your_own_has_no_default_connector():
    with pytest.raises(InvalidConfigurationError):
        Scripted().register_message_connector()


async def test_printing_looks_the_same_streamed_or_not(host, stream, capsys):
    model = host(calling("f", '{"x":1}', content="Let me look."), "All done here.")
    agent = model.agent(FunctionCallMiddleware(function_map={"f": lambda _: "42"})).register_print_message()
    await reply_of(agent, stream, [await reply_of(agent, stream)])
    assert capsys.readouterr().out == (
        '[assistant]\nLet me look.\n-> f({"x":1})\n<- f: 42\n\n[assistant]\nAll done here.\n\n'
    )


async def test_printed_text_neither_drives_the_terminal_nor_fails_on_a_narrow_one(host, stream):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii", newline="")
    reply = await reply_of(host("\x1b[2J\ré").agent(PrintMessageMiddleware(terminal)), stream)
    assert reply.text == "\x1b[2J\ré"
    assert terminal.buffer.getvalue() == b"[assistant]\n\\x1b[2J\\x0d\\xe9\n\n"
