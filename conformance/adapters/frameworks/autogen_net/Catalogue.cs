using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using AutoGen.Core;

namespace AutoGenAdapter;

/// <summary>
/// The functions that cases name. AutoGen.SourceGenerator derives a contract and a wrapper from each, under the
/// method's own name. A function map takes only functions that return text.
/// </summary>
public partial class Catalogue
{
    private readonly Recorder recorder;

    internal Catalogue(Recorder recorder) => this.recorder = recorder;

    /// <summary>Get the weather in a city.</summary>
    /// <param name="city">The city's name.</param>
    [Function]
    public Task<string> get_weather(string city) => Ran(new { city }, $"Sunny in {city}");

    /// <summary>Get the time.</summary>
    [Function]
    public Task<string> get_time() => Ran(new { }, "12:00");

    /// <summary>Get a forecast.</summary>
    /// <param name="city">The city's name.</param>
    /// <param name="days">How many days ahead.</param>
    /// <param name="metric">Whether to use metric units.</param>
    /// <param name="note">A note to attach.</param>
    [Function]
    public Task<string> forecast(string city, int days = 3, bool metric = true, [AllowNull] string note = null) =>
        Ran(new { city, days, metric, note }, $"Rain in {city}");

    /// <summary>Add two integers.</summary>
    /// <param name="a">The first integer.</param>
    /// <param name="b">The second integer.</param>
    [Function]
    public Task<string> add(int a, int b) => Ran(new { a, b }, $"{a + b}");

    /// <summary>Mark a pupil's answer to 2 + 3.</summary>
    /// <param name="answer">The pupil's answer.</param>
    [Function]
    public Task<string> check_answer(int answer) =>
        Ran(new { answer }, answer == 5 ? "Correct. [GROUPCHAT_TERMINATE]" : "Wrong.");

    /// <summary>Do nothing.</summary>
    [Function]
    public Task<string> do_nothing() => Ran(new { }, "");

    /// <summary>Fail.</summary>
    [Function]
    public Task<string> explode()
    {
        recorder.Ran(nameof(explode), new { });
        throw new ToolException("boom");
    }

    /// <summary>Repeat a text.</summary>
    /// <param name="text">The text to repeat.</param>
    [Function]
    public Task<string> echo(string text) => Ran(new { text }, text);

    /// <summary>Tell whether a number is even.</summary>
    /// <param name="number">The number to test.</param>
    [Function]
    public Task<string> is_even(int number) => Ran(new { number }, number % 2 == 0 ? "true" : "false");

    /// <summary>Count the fruit in stock.</summary>
    [Function]
    public Task<string> get_stock() => Ran(new { }, """{"apples": 17, "pears": 42}""");

    /// <summary>List the orders.</summary>
    /// <param name="status">Which orders to list.</param>
    [Function]
    public Task<string> list_orders(string status = "all") => Ran(new { status }, "No orders");

    /// <summary>Set the thermostat.</summary>
    /// <param name="degrees">The temperature.</param>
    /// <param name="unit">The temperature's unit.</param>
    [Function]
    public Task<string> set_thermostat(double degrees, Unit unit) => Ran(new { degrees, unit }, "Set");

    /// <summary>Plot points on a line.</summary>
    /// <param name="points">The points to plot.</param>
    [Function]
    public Task<string> plot(Point[] points) => Ran(new { points }, "Plotted");

    internal FunctionContract Contract(string name) =>
        (FunctionContract)GetType().GetProperty($"{name}FunctionContract")!.GetValue(this)!;

    internal Func<string, Task<string>> Wrapper(string name) =>
        GetType().GetMethod($"{name}Wrapper")!.CreateDelegate<Func<string, Task<string>>>(this);

    private Task<string> Ran(object arguments, string result, [CallerMemberName] string name = "")
    {
        recorder.Ran(name, arguments);
        return Task.FromResult(result);
    }
}
