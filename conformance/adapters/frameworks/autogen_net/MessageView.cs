using System.Text.Json;
using AutoGen.Core;
using AutoGenAdapter.Protocol;
using OpenAI.Chat;
using KernelChunk = Microsoft.SemanticKernel.StreamingChatMessageContent;
using KernelMessage = Microsoft.SemanticKernel.ChatMessageContent;

namespace AutoGenAdapter;

/// <summary>Turns AutoGen's messages into the protocol's.</summary>
internal static class MessageView
{
    public static WireMessage Describe(IMessage message) => message switch
    {
        TextMessage text => new("text", text.From) { Role = $"{text.Role}", Content = text.Content },
        TextMessageUpdate update => new("text_update", update.From) { Role = $"{update.Role}", Content = update.Content ?? "" },
        ImageMessage image => new("image", image.From)
        {
            Role = $"{image.Role}",
            Url = image.Url,
            Base64 = image.Data?.ToArray(),
            MediaType = image.Data?.MediaType,
        },
        MultiModalMessage parts => new("multimodal", parts.From)
        {
            Role = $"{parts.Role}",
            Items = [.. parts.Content.Select(Describe)],
        },
        ToolCallMessage calls => new("tool_call", calls.From) { Calls = Describe(calls.ToolCalls), Content = calls.Content },
        ToolCallMessageUpdate update => new("tool_call_update", update.From)
        {
            Name = update.FunctionName ?? "",
            Arguments = update.FunctionArgumentUpdate,
        },
        ToolCallResultMessage results => new("tool_result", results.From) { Calls = Describe(results.ToolCalls) },
        ToolCallAggregateMessage both => new("aggregate", both.From)
        {
            Call = Describe(both.Message1),
            Result = Describe(both.Message2),
        },
        _ => DescribeEnvelope(message),
    };

    public static Call[] Describe(IEnumerable<ToolCall> calls) =>
        [.. calls.Select(call => new Call(call.FunctionName, call.FunctionArguments, call.ToolCallId, call.Result))];

    private static WireMessage DescribeEnvelope(IMessage message) => message switch
    {
        IMessage<ChatMessage> { Content: var raw } => new("envelope", message.From) { Message = Wire.FromSdk(raw) },
        IMessage<ChatCompletion> { Content: var completion } => new("completion", message.From)
        {
            Content = completion.Content.FirstOrDefault()?.Text,
            FinishReason = Spelled(completion.FinishReason),
        },
        IMessage<StreamingChatCompletionUpdate> { Content: var chunk } => new("chunk", message.From)
        {
            Content = chunk.ContentUpdate.FirstOrDefault()?.Text,
            FinishReason = Spelled(chunk.FinishReason),
        },
        IMessage<KernelMessage> { Content: var whole } => KernelEnvelope(message, whole.Role.Label, whole.Content),
        IMessage<KernelChunk> { Content: var piece } => KernelEnvelope(message, "assistant", piece.Content),
        _ => new("custom", message.From),
    };

    private static WireMessage KernelEnvelope(IMessage message, string role, string? text) =>
        new("kernel_envelope", message.From) { Role = role.ToLowerInvariant(), Content = text ?? "" };

    private static string? Spelled(ChatFinishReason? reason) =>
        reason is null ? null : JsonNamingPolicy.SnakeCaseLower.ConvertName($"{reason}");
}
