using System.ClientModel.Primitives;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace AutoGenAdapter.Protocol;

/// <summary>How the protocol's JSON is read and written.</summary>
internal static class Wire
{
    public static readonly JsonSerializerOptions Options = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
    };

    /// <summary>One of the OpenAI SDK's objects, from its JSON in the API.</summary>
    public static T ToSdk<T>(this JsonElement json)
        where T : IPersistableModel<T> => ModelReaderWriter.Read<T>(BinaryData.FromString(json.GetRawText()))!;

    public static JsonElement FromSdk(object model) => ModelReaderWriter.Write(model).ToObjectFromJson<JsonElement>();

    public static NotSupportedException Unknown(string name) => new($"The adapter does not know `{name}`.");
}
