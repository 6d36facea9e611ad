using System.Text.Json;

namespace AutoGenAdapter.Protocol;

/// <summary>What happened in one step.</summary>
internal sealed class Observation
{
    public WireMessage? Reply { get; set; }
    public List<WireMessage>? Updates { get; set; }
    public Answer? Answer { get; set; }
    public JsonElement? NextSpeaker { get; set; }
    public WireMessage[]? Added { get; set; }
    public Error? Error { get; set; }
    public string? AgentName { get; set; }
    public List<Invocation> Invocations { get; } = [];
    public List<Received> Received { get; } = [];
    public List<string> Trace { get; } = [];
    public string Printed { get; set; } = "";
}

internal sealed record Answer(string? Text, Call[] ToolCalls);

internal sealed record Error(string Kind, string Message, string? Parameter, int? Status, bool Crash, bool InAdapter);

internal sealed record Invocation(string Name, JsonElement? Arguments = null, string? Text = null);

internal sealed record Received(string Agent, WireMessage[] Messages, Function[] Contracts);
