import pytest

from reference_impl import AzureOpenAIConfig, GPTAgent, OpenAIConfig
from tests.reference.helpers import MODEL, calling, reply_of


async def test_gpt_agent_is_deprecated():
    with pytest.warns(DeprecationWarning, match="OpenAIChatAgent") as warned:
        agent = GPTAgent("assistant", OpenAIConfig("sk-test", MODEL))
    await agent.client.close()
    assert warned[0].filename == __file__


@pytest.mark.filterwarnings("ignore:GPTAgent")
async def test_an_azure_configuration_with_a_function_map(host, stream):
    model = host(calling("f", "{}"))
    config = AzureOpenAIConfig(model.mount.base_url, "my-deployment", "key")
    agent = GPTAgent("assistant", config, function_map={"f": lambda _: "ran"}, seed=0)
    async with agent.client:
        assert (await reply_of(agent, stream)).text == "ran"
    assert "/openai/deployments/my-deployment/chat/completions?api-version=" in model.mount.requests[0].path
    assert model.bodies[0]["seed"] == 0


def test_a_configuration_does_not_show_its_key():
    assert "secret" not in repr([OpenAIConfig("secret", MODEL), AzureOpenAIConfig("url", "name", "secret")])
