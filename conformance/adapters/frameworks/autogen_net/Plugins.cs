using System.Text.Json;
using AutoGen.SemanticKernel;
using AutoGenAdapter.Protocol;
using Microsoft.SemanticKernel;
using Microsoft.SemanticKernel.Plugins.Core;
using Microsoft.SemanticKernel.Plugins.Web;

namespace AutoGenAdapter;

/// <summary>Builds real kernel plugins: the kernel's own, or from a job's functions.</summary>
internal sealed class Plugins(Recorder recorder)
{
    private const string Name = "my_plugin";

    public KernelPlugin Build(Function[] functions) => KernelPluginFactory.CreateFromFunctions(Name, functions.Select(Build));

    public KernelPluginMiddleware Middleware(MiddlewareSpec spec)
    {
        var kernel = new Kernel();
        if (spec.Filter)
        {
            kernel.FunctionInvocationFilters.Add(new TraceFilter(recorder));
        }

        return new(kernel, spec.Builtin is null ? Build(spec.Functions!) : Builtin(spec.Builtin));
    }

    private KernelPlugin Builtin(string kind) => kind switch
    {
        "math" => KernelPluginFactory.CreateFromObject(new MathPlugin(), Name),
        "text" => KernelPluginFactory.CreateFromObject(new TextPlugin(), Name),
        "time" => KernelPluginFactory.CreateFromObject(new TimePlugin(), Name),
        "web_search" => KernelPluginFactory.CreateFromObject(new WebSearchEnginePlugin(new SearchEngine(recorder)), Name),
        _ => throw Wire.Unknown(kind),
    };

    private KernelFunction Build(Function function) => KernelFunctionFactory.CreateFromMethod(
        (KernelArguments arguments) => Run(function, arguments),
        function.Name,
        function.Description ?? "",
        function.Parameters.Select(parameter => new KernelParameterMetadata(parameter.Name!)
        {
            Description = parameter.Description,
            ParameterType = Contracts.TypeOf(parameter.Type),
            IsRequired = parameter.Required,
            DefaultValue = Contracts.DefaultOf(parameter),
        }),
        new KernelReturnParameterMetadata { ParameterType = Contracts.TypeOf(function.ReturnType) });

    private object? Run(Function function, KernelArguments arguments)
    {
        recorder.Ran(function.Name, arguments);
        var result = function.Throws is { } message ? throw new ToolException(message) : Native(function.Result);
        return result is string text
            ? arguments.Aggregate(text, (filled, argument) => filled.Replace($"{{{argument.Key}}}", $"{argument.Value}"))
            : result;
    }

    // What a C# function would return. A JsonElement prints itself as JSON, which would do the library's work.
    private static object? Native(JsonElement? value) => value?.ValueKind switch
    {
        null or JsonValueKind.Null => null,
        JsonValueKind.String => value.Value.GetString(),
        JsonValueKind.Number => value.Value.GetDouble(),
        JsonValueKind.Array => value.Value.EnumerateArray().Select(item => Native(item)).ToList(),
        JsonValueKind.Object => value.Value.EnumerateObject().ToDictionary(entry => entry.Name, entry => Native(entry.Value)),
        _ => value.Value.GetBoolean(),
    };

    private sealed class TraceFilter(Recorder recorder) : IFunctionInvocationFilter
    {
        public Task OnFunctionInvocationAsync(FunctionInvocationContext context, Func<FunctionInvocationContext, Task> next)
        {
            recorder.Seen.Trace.Add($"filter:{context.Function.Name}");
            return next(context);
        }
    }

    private sealed class SearchEngine(Recorder recorder) : IWebSearchEngineConnector
    {
        public Task<IEnumerable<T>> SearchAsync<T>(string query, int count, int offset, CancellationToken cancellationToken)
        {
            recorder.Ran("search", new { query, offset });
            return Task.FromResult(new[] { $"All about {query}" }.OfType<T>());
        }
    }
}
