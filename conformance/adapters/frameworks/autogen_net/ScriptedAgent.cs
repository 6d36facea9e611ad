using System.Runtime.CompilerServices;
using AutoGen.Core;
using AutoGenAdapter.Protocol;

namespace AutoGenAdapter;

/// <summary>An agent with no model, which reports each call that reaches it.</summary>
internal sealed class ScriptedAgent(AgentSpec spec, Recorder recorder) : IStreamingAgent
{
    private readonly Queue<IMessage> replies = new(new MessageBuilder().Build(spec.Replies));
    private readonly IMessage[] updates = new MessageBuilder().Build(spec.Updates);

    public string Name => spec.Name;

    public Task<IMessage> GenerateReplyAsync(
        IEnumerable<IMessage> messages, GenerateReplyOptions? options, CancellationToken cancellationToken)
    {
        Report(messages, options);
        return Task.FromResult(NextReply());
    }

    public async IAsyncEnumerable<IMessage> GenerateStreamingReplyAsync(
        IEnumerable<IMessage> messages, GenerateReplyOptions? options, [EnumeratorCancellation] CancellationToken cancellationToken)
    {
        Report(messages, options);
        foreach (var update in updates.Length > 0 ? updates : [NextReply()])
        {
            await Task.Yield();
            yield return update;
        }
    }

    private IMessage NextReply() => replies.Count > 1 ? replies.Dequeue() : replies.Peek();

    private void Report(IEnumerable<IMessage> messages, GenerateReplyOptions? options) => recorder.Seen.Received.Add(
        new(Name, [.. messages.Select(MessageView.Describe)], [.. (options?.Functions ?? []).Select(Contracts.Describe)]));
}
