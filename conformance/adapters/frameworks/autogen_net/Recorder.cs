using System.Text.Json;
using AutoGenAdapter.Protocol;

namespace AutoGenAdapter;

/// <summary>Lets the parts of a job, which outlive a step, write to the observation of the current one.</summary>
internal sealed class Recorder
{
    public Observation Seen { get; set; } = new();

    public void Ran(string function, object arguments) =>
        Seen.Invocations.Add(new(function, JsonSerializer.SerializeToElement(arguments)));
}
