import pytest

from reference_impl import (
    TERMINATE,
    Graph,
    GroupChat,
    InvalidArgumentsError,
    InvalidConfigurationError,
    Role,
    RolePlayToolCallOrchestrator,
    TextMessage,
    Transition,
)
from tests.reference.helpers import MODEL, Scripted, calling


def said(sender, text="..."):
    return TextMessage(Role.ASSISTANT, text, sender)


def member(name, *texts):
    return Scripted(*(said(name, text) for text in texts), name=name)


class InTurn:
    async def get_next_speaker(self, candidates, history):
        return candidates[len(history) % len(candidates)]


async def test_members_share_the_history_until_one_ends_the_chat():
    ann, bob = member("ann", "one", TERMINATE), member("bob", "two", "never")
    conversation = await GroupChat([ann, bob], InTurn()).run()
    assert [message.text for message in conversation] == ["one", "two", TERMINATE]
    assert (ann.seen, bob.seen) == ([[], conversation[:2]], [conversation[:1]])


async def test_the_round_limit_counts_replies_and_the_callers_history_is_untouched():
    history = [said("ann")]
    conversation = await GroupChat([member("bob", *"abc")], InTurn()).run(history, max_rounds=2)
    assert (len(history), [message.text for message in conversation[1:]]) == (1, ["a", "b"])


def test_names_must_differ():
    with pytest.raises(InvalidConfigurationError, match="ann"):
        GroupChat([member("ann"), member("ann")], InTurn())


async def test_a_graph_knows_agents_by_name_and_takes_async_conditions():
    async def urgent(history):
        return "!" in history[-1].text

    ann, bob, cy = member("ann"), member("bob"), member("cy")
    graph = Graph([Transition(ann, "bob"), Transition("ann", bob)])
    graph.add_transition(Transition(ann, cy.register_print_message(), urgent))
    assert await graph.next_speakers([ann, bob, cy], [said("ann")]) == [bob]
    assert await graph.next_speakers([ann, bob, cy], [said("ann", "now!")]) == [bob, cy]


async def test_the_model_picks_and_the_options_reach_it(host):
    model = host(calling("SelectNextSpeaker", {"name": "bob", "reason": "asked"}))
    ann, bob = member("ann"), member("bob")
    orchestrator = RolePlayToolCallOrchestrator(model.client, MODEL, options={"seed": 1})
    assert await orchestrator.get_next_speaker([ann, bob], [said("ann", "{braces} stay")]) is bob
    assert "ann: {braces} stay" in model.bodies[0]["messages"][-1]["content"]
    assert model.bodies[0]["seed"] == 1


async def test_a_cut_choice_is_an_error_and_not_the_end_of_the_chat(host):
    orchestrator = RolePlayToolCallOrchestrator(
        host(calling("SelectNextSpeaker", '{"name": "bo')).client, MODEL
    )
    with pytest.raises(InvalidArgumentsError):
        await orchestrator.get_next_speaker([member("ann"), member("bob")], [])
