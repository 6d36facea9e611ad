// The openai package for Node.js: `runTools` where there are tools, and otherwise `parse` or `stream`.

import { OUTPUT_TYPES, catalogueFunction, load, serve } from "./kit.mjs";

const { OpenAI, APIError } = await load("openai");
const { zodFunction, zodResponseFormat } = await load("openai/helpers/zod");
const { VERSION } = await load("openai/version");

// No `names`: the SDK's messages are the request itself, so a bad name there is the caller's doing.
const FEATURES = `ask stream tools tool_loop finish_reason usage options images image_urls output_schema
  output_parsing retries raw_completion`.split(/\s+/);
const SETTINGS = { "stream_options.include_usage": "to get streamed token counts" };

function tool(name) {
  const { description, parameters, run } = catalogueFunction(name);
  return zodFunction({ name, description, parameters, function: run });
}

function message({ role, text, images }) {
  const parts = images.map((url) => ({ type: "image_url", image_url: { url: url.href } }));
  return { role, content: parts.length ? [{ type: "text", text }, ...parts] : text };
}

function read({ choices, usage }) {
  const { message, finish_reason } = choices[0];
  const text = message.content;
  return {
    text: Array.isArray(text) ? JSON.stringify(text) : text,
    refusal: message.refusal,
    finish_reason,
    usage: usage && { prompt_tokens: usage.prompt_tokens, completion_tokens: usage.completion_tokens },
    tool_calls:
      message.tool_calls?.map(({ id, function: { name, arguments: text } }) => ({
        id,
        name,
        arguments: text,
      })) ?? [],
    output: message.parsed,
  };
}

function chat({ base_url, api_key, model, assistant }) {
  const { instructions, tools, output, options, max_retries } = assistant;
  const { completions } = new OpenAI({ baseURL: base_url, apiKey: api_key, maxRetries: max_retries }).chat;
  const settings = Object.fromEntries(Object.entries(options ?? {}).filter(([, value]) => value !== null));
  if (output) settings.response_format = zodResponseFormat(OUTPUT_TYPES[output], output);
  let messages = instructions ? [{ role: "system", content: instructions }] : [];

  return async ({ turns, stream }) => {
    messages.push(...turns.map(message));
    const request = { model, messages, ...settings };
    if (stream) request.stream_options = { include_usage: true };
    if (tools.length) {
      const runner = completions.runTools({ ...request, stream, tools: tools.map(tool) });
      const completion = await runner.finalChatCompletion();
      messages = runner.messages;
      return read({ ...completion, usage: await runner.totalUsage() });
    }
    const completion = await (stream
      ? completions.stream(request).finalChatCompletion()
      : completions[output ? "parse" : "create"](request));
    messages.push(completion.choices[0].message);
    return read(completion);
  };
}

const statusOf = (error) => error instanceof APIError && error.status;
await serve(
  { name: "openai-node", version: VERSION, features: FEATURES, settings: SETTINGS },
  chat,
  statusOf,
);
