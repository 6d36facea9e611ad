using System.Runtime.CompilerServices;
using AutoGen.Core;

namespace AutoGenAdapter;

/// <summary>Notes when a call enters and leaves it.</summary>
internal sealed class TraceMiddleware(string label, Recorder recorder) : IStreamingMiddleware
{
    public string Name => label;

    public async Task<IMessage> InvokeAsync(MiddlewareContext context, IAgent agent, CancellationToken cancellationToken)
    {
        recorder.Seen.Trace.Add($"{label}:before");
        var reply = await agent.GenerateReplyAsync(context.Messages, context.Options, cancellationToken);
        recorder.Seen.Trace.Add($"{label}:after");
        return reply;
    }

    public async IAsyncEnumerable<IMessage> InvokeAsync(
        MiddlewareContext context, IStreamingAgent agent, [EnumeratorCancellation] CancellationToken cancellationToken)
    {
        recorder.Seen.Trace.Add($"{label}:before");
        await foreach (var update in agent.GenerateStreamingReplyAsync(context.Messages, context.Options, cancellationToken))
        {
            yield return update;
        }

        recorder.Seen.Trace.Add($"{label}:after");
    }
}
