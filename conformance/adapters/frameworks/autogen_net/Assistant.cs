using AutoGen.Core;
using AutoGen.OpenAI;
using AutoGen.OpenAI.Extension;
using AutoGenAdapter.Protocol;
using Json.Schema;
using Json.Schema.Generation;
using OpenAI.Chat;

namespace AutoGenAdapter;

/// <summary>The <c>portable</c> suite's assistant: OpenAIChatAgent with its connector. Calls go to the caller.</summary>
internal sealed class Assistant(AssistantSpec spec, Clients clients, Recorder recorder) : IPerformer
{
    private readonly List<IMessage> history = [];

    private readonly IStreamingAgent agent =
        new OpenAIChatAgent(clients.NewChatClient(), spec.Name ?? "assistant", Settings(spec, recorder), spec.Instructions)
            .RegisterMessageConnector();

    private readonly GenerateReplyOptions options = new()
    {
        OutputSchema = spec.Output is null ? null : new JsonSchemaBuilder().FromType<WeatherReport>().Build(),
    };

    public async Task PerformAsync(int number, Step step, Observation seen)
    {
        history.AddRange(step.Turns.Select(BuildMessage));
        var reply = step.Stream ? await StreamAsync() : await agent.GenerateReplyAsync(history, options);
        if (reply is not null)
        {
            history.Add(reply);
        }

        seen.Answer = new(reply?.GetContent(), MessageView.Describe((reply as ToolCallMessage)?.ToolCalls ?? []));
    }

    private async Task<IMessage?> StreamAsync()
    {
        IMessage? reply = null;
        await foreach (var item in agent.GenerateStreamingReplyAsync(history, options))
        {
            switch (item)
            {
                case TextMessageUpdate update when reply is TextMessage text:
                    text.Update(update);
                    break;
                case TextMessageUpdate update:
                    reply = new TextMessage(update);
                    break;
                case ToolCallMessage closing:
                    reply = closing;
                    break;
            }
        }

        return reply;
    }

    private IMessage BuildMessage(Turn turn)
    {
        var text = new TextMessage(MessageBuilder.BuildRole(turn.Role), turn.Text, turn.Name);
        var images = turn.Images.Select(url => new ImageMessage(Role.User, Absolute(url), turn.Name, mimeType: "image/*"));
        return turn.Images.Length == 0 ? text : new MultiModalMessage(Role.User, [text, .. images], turn.Name);
    }

    private string Absolute(string url) => url.Contains(':') ? url : $"{clients.BaseUrl}/{url}";

    private static ChatCompletionOptions Settings(AssistantSpec spec, Recorder recorder)
    {
        var settings = new ChatCompletionOptions
        {
            Temperature = spec.Options?.Temperature,
            TopP = spec.Options?.TopP,
            MaxOutputTokenCount = spec.Options?.MaxTokens,
            Seed = spec.Options?.Seed,
        };
        var catalogue = new Catalogue(recorder);
        Array.ForEach(spec.Options?.Stop ?? [], settings.StopSequences.Add);
        Array.ForEach(spec.Tools, name => settings.Tools.Add(catalogue.Contract(name).ToChatTool()));
        return settings;
    }
}
