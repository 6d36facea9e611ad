using System.Text.Json;
using AutoGen.Core;
using AutoGen.OpenAI.Orchestrator;
using AutoGenAdapter.Protocol;
using Json.Schema;

namespace AutoGenAdapter;

/// <summary>Performs the steps of the <c>autogen</c> suite.</summary>
internal sealed class AgentSteps(IAgent[] agents, Clients clients) : IPerformer
{
    private readonly MessageBuilder messages = new();
    private readonly Dictionary<int, GenerateReplyOptions?> options = [];
    private readonly Dictionary<string, IAgent> standIns = [];

    public Task PerformAsync(int number, Step step, Observation seen)
    {
        seen.AgentName = agents.FirstOrDefault()?.Name;
        return step.Do switch
        {
            "generate" => GenerateAsync(number, step, seen),
            "send" => SendAsync(number, step, seen),
            "next_speaker" => NextSpeakerAsync(step, seen),
            "group_chat" => GroupChatAsync(step, seen),
            _ => throw Wire.Unknown(step.Do),
        };
    }

    private async Task GenerateAsync(int number, Step step, Observation seen)
    {
        var history = messages.Build(step.Messages);
        options[number] = step.OptionsOf is { } earlier ? options[earlier] : BuildOptions(step.Options);
        using var cancellation = new CancellationTokenSource(
            step.Cancel is { } cancel ? TimeSpan.FromSeconds(cancel.AfterSeconds) : Timeout.InfiniteTimeSpan);
        if (!step.Stream)
        {
            seen.Reply = Keep(number, await agents[0].GenerateReplyAsync(history, options[number], cancellation.Token));
            return;
        }

        var agent = agents[0] as IStreamingAgent ?? throw new CannotStreamException();
        seen.Updates = [];
        await foreach (var update in agent.GenerateStreamingReplyAsync(history, options[number], cancellation.Token))
        {
            seen.Updates.Add(Keep(number, update));
            if (step.Cancel is { OnUpdate: true })
            {
                await cancellation.CancelAsync();
            }
        }
    }

    private async Task SendAsync(int number, Step step, Observation seen)
    {
        var history = step.History is null ? null : messages.Build(step.History);
        var reply = step.Message.ValueKind is JsonValueKind.String
            ? await agents[0].SendAsync(step.Message.GetString()!, history)
            : await agents[0].SendAsync(messages.Build(step.Message.Deserialize<WireMessage>(Wire.Options)!), history);
        seen.Reply = Keep(number, reply);
    }

    private async Task NextSpeakerAsync(Step step, Observation seen)
    {
        var context = new OrchestrationContext
        {
            Candidates = [.. step.Candidates.Select(Named)],
            ChatHistory = messages.Build(step.History!),
        };
        var speaker = await Orchestrator(step.Graph).GetNextSpeakerAsync(context);
        seen.NextSpeaker = JsonSerializer.SerializeToElement(speaker?.Name);
    }

    private async Task GroupChatAsync(Step step, Observation seen)
    {
        var history = messages.Build(step.History!);
        var conversation = await new GroupChat(agents, Orchestrator(step.Graph)).CallAsync(history, step.MaxRounds);
        seen.Added = [.. conversation.Skip(history.Length).Select(MessageView.Describe)];
    }

    private WireMessage Keep(int number, IMessage reply) => MessageView.Describe(messages.Replies[number] = reply);

    private RolePlayToolCallOrchestrator Orchestrator(Edge[]? edges) =>
        new(clients.NewChatClient(), edges is null ? null : new Graph(edges.Select(BuildTransition)));

    private Transition BuildTransition(Edge edge) => edge.IfLastContains is { } text
        ? Transition.Create(
            Named(edge.Source),
            Named(edge.Target),
            (_, _, history) => Task.FromResult(history.Last().GetContent()?.Contains(text) is true))
        : Transition.Create(Named(edge.Source), Named(edge.Target));

    // A graph compares agents by identity, so each name must give the same agent every time.
    private IAgent Named(string name)
    {
        standIns.TryAdd(name, new DefaultReplyAgent(name, ""));
        return agents.FirstOrDefault(agent => agent.Name == name) ?? standIns[name];
    }

    private static GenerateReplyOptions? BuildOptions(CallOptions? given) => given is null ? null : new()
    {
        Temperature = given.Temperature,
        MaxToken = given.MaxTokens,
        StopSequence = given.Stop,
        Functions = given.Functions?.Select(Contracts.Build).ToArray(),
        OutputSchema = given.OutputSchema is { } schema ? JsonSchema.FromText(schema.GetRawText()) : null,
    };
}
