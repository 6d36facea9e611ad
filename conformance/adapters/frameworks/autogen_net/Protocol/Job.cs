using System.Text.Json;
using System.Text.Json.Serialization;

namespace AutoGenAdapter.Protocol;

// What the runner sends. One record stands for every kind of agent, middleware or step, and each kind uses
// some of its members. A JsonElement is used where an absent key and a null mean different things.

internal sealed record Job(
    [property: JsonPropertyName("job")] int Number,
    Uri BaseUrl,
    string ApiKey,
    string Model,
    AgentSpec[] Agents,
    AssistantSpec? Assistant,
    Step[] Steps);

internal sealed record AgentSpec(
    string Type,
    string Name,
    MiddlewareSpec[] Middleware,
    JsonElement SystemMessage,
    JsonElement Temperature,
    JsonElement MaxTokens,
    int? Seed,
    JsonElement? ResponseFormat,
    Function[]? Functions,
    JsonElement[]? Tools,
    JsonElement? Options,
    Function[] Plugin,
    string? Instructions,
    WireMessage[] Replies,
    WireMessage[] Updates);

internal sealed record MiddlewareSpec(
    string Type,
    bool? Strict,
    Function[]? Functions,
    Function[]? FunctionMap,
    string[] Derived,
    string? Builtin,
    bool Filter,
    string Label);

internal sealed record Step(
    string Do,
    WireMessage[] Messages,
    bool Stream,
    CallOptions? Options,
    int? OptionsOf,
    Cancel? Cancel,
    JsonElement Message,
    WireMessage[]? History,
    string[] Candidates,
    Edge[]? Graph,
    int MaxRounds,
    Turn[] Turns);

internal sealed record CallOptions(
    float? Temperature, int? MaxTokens, string[]? Stop, Function[]? Functions, JsonElement? OutputSchema);

internal sealed record Cancel(double AfterSeconds, bool OnUpdate);

internal sealed record Edge(string Source, string Target, string? IfLastContains);

internal sealed record AssistantSpec(
    string? Name, string? Instructions, string[] Tools, string? Output, AssistantOptions? Options, int MaxRetries);

internal sealed record AssistantOptions(float? Temperature, float? TopP, int? MaxTokens, long? Seed, string[]? Stop);

internal sealed record Turn(string Text, string Role, string? Name, string[] Images);
