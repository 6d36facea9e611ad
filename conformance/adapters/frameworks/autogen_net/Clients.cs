using System.ClientModel;
using System.ClientModel.Primitives;
using AutoGenAdapter.Protocol;
using Microsoft.SemanticKernel;
using OpenAI;
using OpenAI.Chat;

namespace AutoGenAdapter;

/// <summary>The only source of clients, so that every request goes to the job's mock, on loopback.</summary>
internal sealed class Clients(Job job)
{
    private static readonly HttpClientPipelineTransport Transport =
        new(new HttpClient(new SocketsHttpHandler { UseProxy = false, AllowAutoRedirect = false }));

    public Uri BaseUrl { get; } = job.BaseUrl.IsLoopback
        ? job.BaseUrl
        : throw new NotSupportedException($"The adapter talks only to loopback, and not to {job.BaseUrl.Host}.");

    public ChatClient NewChatClient() => NewClient().GetChatClient(job.Model);

    public Kernel NewKernel() => Kernel.CreateBuilder().AddOpenAIChatCompletion(job.Model, NewClient()).Build();

    private OpenAIClient NewClient() => new(
        new ApiKeyCredential(job.ApiKey),
        new OpenAIClientOptions
        {
            Endpoint = BaseUrl,
            Transport = Transport,
            RetryPolicy = new ClientRetryPolicy(job.Assistant?.MaxRetries ?? 0),
        });
}
