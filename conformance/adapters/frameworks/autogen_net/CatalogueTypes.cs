using System.Text.Json.Serialization;
using Json.Schema.Generation;

namespace AutoGenAdapter;

[JsonConverter(typeof(JsonStringEnumConverter))]
public enum Unit
{
    Celsius,
    Fahrenheit,
}

public sealed record Point(
    [property: JsonPropertyName("x")] int X,
    [property: JsonPropertyName("label")] string Label);

[Title(nameof(WeatherReport))]
public sealed record WeatherReport(
    [property: JsonPropertyName("city"), Required] string City,
    [property: JsonPropertyName("degrees"), Required] int Degrees,
    [property: JsonPropertyName("warning"), Required, Nullable(true)] string? Warning);
