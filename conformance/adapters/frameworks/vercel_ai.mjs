// The Vercel AI SDK: generateText and streamText on the OpenAI provider's chat model.

import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

// This file lives in a Python package, so its packages come from the folder that it is run in.
const require = createRequire(join(process.cwd(), "adapter.js"));
const load = (name) => import(pathToFileURL(require.resolve(name)));
const { APICallError, Output, RetryError, generateText, isStepCount, streamText, tool } = await load("ai");
const { createOpenAI } = await load("@ai-sdk/openai");
const { z } = await load("zod");

const FEATURES = `ask stream tools tool_loop finish_reason usage options images image_urls output_schema
  output_parsing retries`.split(/\s+/);
const FINISH_REASONS = { "content-filter": "content_filter", "tool-calls": "tool_calls" };
const MAX_ROUNDS = 10;
const SETTINGS = {
  "openai.chat()": "the default is the Responses API",
  [`stopWhen: isStepCount(${MAX_ROUNDS})`]: "the default stops after one round of tools",
  allowSystemInMessages: "some cases put a system message in the history",
  onError: "streamText reports a failure there, and by default only logs it",
};
const ACCIDENTS = [TypeError, RangeError, ReferenceError];

const CATALOGUE = {
  get_weather: ["Get the weather in a city.", { city: z.string() }, ({ city }) => `Sunny in ${city}`],
  get_time: ["Get the time.", {}, () => "12:00"],
  forecast: [
    "Get a forecast.",
    {
      city: z.string(),
      days: z.int().default(3),
      metric: z.boolean().default(true),
      note: z.string().nullable().default(null),
    },
    ({ city }) => `Rain in ${city}`,
  ],
  add: ["Add two integers.", { a: z.int(), b: z.int() }, ({ a, b }) => a + b],
  check_answer: [
    "Mark a pupil's answer to 2 + 3.",
    { answer: z.int() },
    ({ answer }) => (answer === 5 ? "Correct. [GROUPCHAT_TERMINATE]" : "Wrong."),
  ],
  do_nothing: ["Do nothing.", {}, () => undefined],
  explode: ["Fail.", {}, () => Promise.reject(new Error("boom"))],
  echo: ["Repeat a text.", { text: z.string() }, ({ text }) => text],
  is_even: ["Tell whether a number is even.", { number: z.int() }, ({ number }) => number % 2 === 0],
  get_stock: ["Count the fruit in stock.", {}, () => ({ apples: 17, pears: 42 })],
  list_orders: ["List the orders.", { status: z.string().default("all") }, () => "No orders"],
  set_thermostat: [
    "Set the thermostat.",
    { degrees: z.number(), unit: z.enum(["Celsius", "Fahrenheit"]) },
    () => "Set",
  ],
  plot: [
    "Plot points on a line.",
    { points: z.array(z.object({ x: z.int(), label: z.string() })) },
    () => "Plotted",
  ],
};
const OUTPUT_TYPES = {
  WeatherReport: z.object({ city: z.string(), degrees: z.int(), warning: z.string().nullable() }),
};

function catalogueTool(name, invocations) {
  const [description, parameters, body] = CATALOGUE[name];
  const execute = async (input) => {
    invocations.push({ name, arguments: input });
    return body(input);
  };
  return [name, tool({ description, inputSchema: z.object(parameters), execute })];
}

function settings({ base_url, api_key, model, assistant }, invocations) {
  const { instructions, tools, output, options, max_retries } = assistant;
  return {
    model: createOpenAI({ baseURL: base_url, apiKey: api_key }).chat(model),
    instructions: instructions ?? undefined,
    allowSystemInMessages: true,
    tools: Object.fromEntries(tools.map((name) => catalogueTool(name, invocations))),
    output: output ? Output.object({ schema: OUTPUT_TYPES[output] }) : undefined,
    stopWhen: isStepCount(MAX_ROUNDS),
    maxRetries: max_retries,
    temperature: options?.temperature ?? undefined,
    topP: options?.top_p ?? undefined,
    maxOutputTokens: options?.max_tokens ?? undefined,
    seed: options?.seed ?? undefined,
    stopSequences: options?.stop ?? undefined,
  };
}

function message({ role, text, images }, baseUrl) {
  const parts = images.map((url) => ({ type: "image", image: new URL(url, `${baseUrl}/`) }));
  return { role, content: parts.length ? [{ type: "text", text }, ...parts] : text };
}

// streamText reports a failure through onError, which is its way of raising.
async function streamToEnd(call) {
  const errors = [];
  const onError = ({ error }) => void errors.push(error);
  const result = streamText({ ...call, onError });
  await result.consumeStream({ onError: (error) => onError({ error }) });
  if (errors.length) throw errors[0];
  return result;
}

async function answer(call, stream, history) {
  const result = await (stream ? streamToEnd : generateText)({ ...call, messages: history });
  history.push(...(await result.responseMessages));
  const [reason, usage] = [await result.finishReason, await result.totalUsage];
  return {
    text: await result.text,
    finish_reason: FINISH_REASONS[reason] ?? reason,
    usage: { prompt_tokens: usage.inputTokens, completion_tokens: usage.outputTokens },
    output: call.output ? await result.output : null,
  };
}

function describe(thrown) {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  const message = error instanceof Error ? `${error.name}: ${error.message}` : JSON.stringify(error);
  const failedRequest = APICallError.isInstance(error) && error.statusCode >= 400;
  if (failedRequest) return { kind: "http_error", status: error.statusCode, message };
  // fetch reports a cut connection as a TypeError with a cause.
  const crash = ACCIDENTS.includes(error?.constructor) && !error.cause;
  const thrownAt = error?.stack?.split("\n").find((line) => line.trimStart().startsWith("at "));
  return { kind: "other", message, crash, in_adapter: crash && Boolean(thrownAt?.includes(import.meta.url)) };
}

async function perform(job) {
  const [history, invocations, observations] = [[], [], []];
  const call = settings(job, invocations);
  for (const { turns, stream } of job.steps) {
    history.push(...turns.map((turn) => message(turn, job.base_url)));
    const outcome = await answer(call, stream, history).then(
      (answer) => ({ answer }),
      (thrown) => ({ error: describe(thrown) }),
    );
    observations.push({ ...outcome, invocations: invocations.splice(0) });
  }
  return observations;
}

const say = (line) => process.stdout.write(`${JSON.stringify(line)}\n`);
console.log = console.info = console.error; // stdout belongs to the protocol

const { version } = require("ai/package.json");
say({ protocol: 1, name: "vercel-ai", version, features: FEATURES, settings: SETTINGS });
for await (const line of createInterface({ input: process.stdin })) {
  const job = JSON.parse(line);
  say({ job: job.job, steps: await perform(job) });
}
