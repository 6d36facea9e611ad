using System.Text.Json;
using System.Text.Json.Serialization;

namespace AutoGenAdapter.Protocol;

// What goes both ways.

internal sealed record WireMessage(string Type, string? Sender)
{
    public string? Role { get; init; }
    public string? Content { get; init; }
    public string? FinishReason { get; init; }
    public string? Url { get; init; }
    public byte[]? Base64 { get; init; }
    public string? MediaType { get; init; }
    public string[]? Images { get; init; }
    public WireMessage[]? Items { get; init; }
    public Call[]? Calls { get; init; }
    public WireMessage? Call { get; init; }
    public WireMessage? Result { get; init; }
    public JsonElement? Message { get; init; }
    public string? Name { get; init; }
    public string? Arguments { get; init; }
    public int? Step { get; init; }
}

internal sealed record Call(
    [property: JsonIgnore(Condition = JsonIgnoreCondition.Never)] string? Name,
    string Arguments,
    string? Id,
    string? Result);

/// <summary>A contract, and with <c>Result</c> or <c>Throws</c> a function.</summary>
internal sealed record Function(
    string Name,
    string? Description,
    Parameter[] Parameters,
    string? ReturnType,
    JsonElement? Result = null,
    string? Throws = null);

internal sealed record Parameter(
    string? Name,
    [property: JsonIgnore(Condition = JsonIgnoreCondition.Never)] string? Type,
    string? Description,
    bool Required,
    JsonElement? Default);
