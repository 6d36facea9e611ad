using AutoGenAdapter.Protocol;

namespace AutoGenAdapter;

internal interface IPerformer
{
    Task PerformAsync(int number, Step step, Observation seen);
}

/// <summary>Builds what a job describes, and observes each of its steps.</summary>
internal sealed class JobRun(Job job)
{
    private readonly Recorder recorder = new();
    private readonly Clients clients = new(job);

    public async Task<List<Observation>> PerformAsync()
    {
        // If building fails, every step meets the same exception.
        var performer = new Lazy<IPerformer>(Build);
        var observations = new List<Observation>();
        foreach (var step in job.Steps)
        {
            var seen = recorder.Seen = new Observation();
            using var printed = new StringWriter();
            Console.SetOut(printed);
            try
            {
                await performer.Value.PerformAsync(observations.Count, step, seen);
            }
            catch (Exception raised)
            {
                seen.Error = Errors.Describe(raised);
            }

            seen.Printed = printed.ToString();
            observations.Add(seen);
        }

        return observations;
    }

    private IPerformer Build() => job.Assistant is { } assistant
        ? new Assistant(assistant, clients, recorder)
        : new AgentSteps([.. job.Agents.Select(new AgentBuilder(clients, recorder).Build)], clients);
}
