"""Performs the steps of the `autogen` suite."""

import asyncio
import io
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, redirect_stdout

import reference_impl as ref
from conformance.adapters.catalogue import take_invocations
from conformance.adapters.reference.agents import AgentBuilder, ScriptedAgent
from conformance.adapters.reference.client import client_for, error_of
from conformance.adapters.reference.functions import build_contract
from conformance.adapters.reference.messages import MessageBuilder, describe
from conformance.protocol import agents
from conformance.protocol.steps import CallOptions, Cancel, Generate, GroupChat, NextSpeaker, Send, Transition
from conformance.protocol.wire import Error, Job, Observation, Step


async def perform_steps(job: Job) -> list[Observation]:
    async with AsyncExitStack() as cleanup:
        try:
            run = _Run(job, AgentBuilder(job, cleanup))
        except Exception as error:
            return [Observation(error=error_of(error)) for _ in job.steps]
        return [await run.observe(number, step) for number, step in enumerate(job.steps)]


class _Run:
    def __init__(self, job: Job, builder: AgentBuilder) -> None:
        self._job = job
        self._builder = builder
        self._agents = [builder.build(spec) for spec in job.agents]
        self._messages = MessageBuilder()
        self._options: dict[int, ref.GenerateReplyOptions | None] = {}

    async def observe(self, number: int, step: Step) -> Observation:
        seen = Observation()
        with redirect_stdout(io.StringIO()) as printed:
            try:
                await self._perform(number, step, seen)
            except Exception as error:
                seen.error = error_of(error)
        seen.printed = printed.getvalue()
        seen.invocations = take_invocations()
        seen.trace, seen.received = self._builder.trace.copy(), self._builder.received.copy()
        self._builder.trace.clear()
        self._builder.received.clear()
        return seen

    async def _perform(self, number: int, step: Step, seen: Observation) -> None:
        match step:
            case Generate(cancel=Cancel() as cancel):
                await self._generate_and_cancel(number, step, cancel, seen)
            case Generate():
                await self._generate(number, step, seen)
            case Send():
                await self._send(number, step, seen)
            case NextSpeaker():
                await self._next_speaker(step, seen)
            case GroupChat():
                await self._group_chat(step, seen)

    async def _generate_and_cancel(
        self, number: int, step: Generate, cancel: Cancel, seen: Observation
    ) -> None:
        def on_update() -> None:
            if cancel.on_update and len(seen.updates or ()) == 1:
                call.cancel()

        call = asyncio.create_task(self._generate(number, step, seen, on_update))
        timer = asyncio.get_running_loop().call_later(cancel.after_seconds, call.cancel)
        await asyncio.wait([call])
        timer.cancel()
        if call.cancelled():
            seen.error = Error(kind="cancelled", message="CancelledError")
        else:
            call.result()

    async def _generate(
        self, number: int, step: Generate, seen: Observation, on_update: Callable[[], None] = lambda: None
    ) -> None:
        agent, replies = self._agents[0], self._messages.replies
        seen.agent_name = agent.name
        options = _options(step.options) if step.options_of is None else self._options[step.options_of]
        self._options[number] = options
        messages = self._messages.build_all(step.messages)
        if not step.stream:
            replies[number] = await agent.generate_reply(messages, options)
            seen.reply = describe(replies[number])
            return
        seen.updates = []
        async for update in agent.generate_streaming_reply(messages, options):
            replies[number] = update
            seen.updates.append(describe(update))
            on_update()

    async def _send(self, number: int, step: Send, seen: Observation) -> None:
        agent, messages = self._agents[0], self._messages
        seen.agent_name = agent.name
        message = step.message if isinstance(step.message, str) else messages.build(step.message)
        history = None if step.history is None else messages.build_all(step.history)
        messages.replies[number] = await agent.send(message, history)
        seen.reply = describe(messages.replies[number])

    async def _next_speaker(self, step: NextSpeaker, seen: Observation) -> None:
        candidates = [ScriptedAgent(agents.ScriptedAgent(name=name), []) for name in step.candidates]
        history = self._messages.build_all(step.history)
        speaker = await self._orchestrator(step.graph).get_next_speaker(candidates, history)
        seen.next_speaker = None if speaker is None else speaker.name

    async def _group_chat(self, step: GroupChat, seen: Observation) -> None:
        chat = ref.GroupChat(self._agents, self._orchestrator(step.graph))
        seen.added = []
        async for reply in chat.replies(self._messages.build_all(step.history), step.max_rounds):
            seen.added.append(describe(reply))

    def _orchestrator(self, edges: list[Transition] | None) -> ref.Orchestrator:
        graph = None if edges is None else ref.Graph(map(_transition, edges))
        return ref.RolePlayToolCallOrchestrator(client_for(self._job), self._job.model, graph)


def _options(options: CallOptions | None) -> ref.GenerateReplyOptions | None:
    if options is None:
        return None
    return ref.GenerateReplyOptions(
        temperature=options.temperature,
        max_tokens=options.max_tokens,
        stop=options.stop,
        functions=None if options.functions is None else [build_contract(c) for c in options.functions],
        output_schema=options.output_schema,
    )


def _transition(edge: Transition) -> ref.Transition:
    def holds(history: Sequence[ref.Message]) -> bool:
        return (edge.if_last_contains or "") in history[-1].text

    return ref.Transition(edge.source, edge.target, None if edge.if_last_contains is None else holds)
