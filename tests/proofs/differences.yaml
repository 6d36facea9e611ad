# Where the reference differs from AutoGen.Net: the scenario, the requirement that explains it, and the places.
# A place covers everything below it. Any other difference fails, and so does a place that no longer differs.
#
# `departure: false` marks what follows from another scenario's entry or from a detail that the requirement
# leaves open. Every other entry is a departure of the original's, which a fault must imitate.

agent-defaults:
  requirement: AGT-5
  at: ["requests[0].temperature", "requests[0].max_tokens"]
agent-full-options:
  requirement: AGT-15
  at: ["requests[0].logit_bias", "requests[0].metadata", "requests[0].store", "requests[0].reasoning_effort"]
agent-json-mode:
  requirement: MW-5
  at: &not-streamed ["requests[0].stream", "requests[0].stream_options"]

in-image-url-no-extension:
  requirement: IN-6
  at: &answered ["requests[0]", "steps[0].error", "steps[0].reply"]
in-image-self: {requirement: IN-8, at: *answered}
in-multimodal-self: {requirement: IN-8, at: *answered}
in-result-null-first-no-id: {requirement: IN-18, at: ["requests[0].messages[2].tool_call_id"]}
in-result-all-null: {requirement: IN-19, at: *answered}
in-aggregate-foreign-null-result: {requirement: IN-19, at: *answered}
in-unsupported:
  requirement: IN-15
  at: [requests, "steps[0].error", "steps[0].reply", "steps[1].error", "steps[1].updates"]

out-two-choices: {requirement: OUT-2, at: &reply-or-error ["steps[0].error", "steps[0].reply"]}
out-two-content-parts: {requirement: OUT-8, at: *reply-or-error}
out-zero-choices: {requirement: OUT-7, at: &error ["steps[0].error"]}

stream-content-filter: {requirement: STR-8, at: *error}
stream-refusal: {requirement: STR-8, at: *error}
stream-two-choices-one-chunk: {requirement: AGT-13, at: &updates-or-error ["steps[0].error", "steps[0].updates"]}
stream-two-choices-separate: {requirement: AGT-14, at: *updates-or-error}
stream-two-content-parts: {requirement: OUT-8, at: *updates-or-error}
stream-tool-interleaved:
  requirement: STR-5
  at:
    - steps[0].updates[2].name
    - steps[0].updates[3].name
    - steps[0].updates[4]
    - steps[0].updates[5]
    - steps[0].updates[6].calls
stream-tool-with-text:
  requirement: STR-3
  at: ["steps[0].updates[1]", "steps[0].updates[2].arguments", "steps[0].updates[3].arguments", "steps[0].updates[4]"]
stream-tool-header-without-arguments:
  requirement: STR-7
  at: ["steps[0].error", "steps[0].updates[2]", "steps[0].updates[3]", "steps[0].updates[4]"]
stream-tool-repeated-id:
  requirement: STR-7
  at: ["steps[0].updates[1].name", "steps[0].updates[2].calls[0].id", "steps[0].updates[2].calls[0].name"]

fn-short-circuit-stream: {requirement: FN-8, at: ["requests[0]", "steps[0].updates[1]", "steps[0].updates[2]"]}
fn-after-mixed: {requirement: FN-9, at: ["requests[1].messages[4]", "steps[0].reply.result.calls[1]"]}
fn-empty-history: {requirement: FN-10, at: *answered}
order-function-inside-connector: {requirement: FN-14, at: ["requests[0]", "steps[0]"]}
fn-stream-interleaved:
  requirement: STR-5
  at: ["steps[0].error", "steps[0].updates[0]", "steps[0].invocations[0].text"]

print-on-streaming-agent: {requirement: MW-5, at: *not-streamed}
print-tool-call: {requirement: MW-5, at: *not-streamed}
print-stream: {requirement: MW-5, at: ["steps[0].updates"]}
print-hides-content-filter:
  requirement: MW-5
  at: ["requests[0].stream", "requests[0].stream_options", "steps[0].error", "steps[0].reply", "steps[0].printed"]
print-text-then-tool-call:
  requirement: MW-5
  at: &no-crash ["requests[0].stream", "requests[0].stream_options", "steps[0].error", "steps[0].reply"]
print-empty-text-then-tool-call: {requirement: MW-5, at: *no-crash}
print-short-circuit: {requirement: MW-5, at: *answered}

# The reference also gives an enum's type, and lists an object's required fields.
schema-complex-types:
  requirement: TOOL-2
  departure: false
  at:
    - requests[0].tools[0].function.parameters.properties.e.type
    - requests[0].tools[0].function.parameters.properties.o.required

orch-graph-outsider: {requirement: ORC-6, at: *error}
orch-llm: {requirement: ORC-6, at: &listed-once ["requests[0].tools[1]"]}
orch-graph-llm: &as-in-orch-llm {requirement: ORC-6, departure: false, at: *listed-once}
orch-llm-empty-history: *as-in-orch-llm
orch-llm-unknown-name: *as-in-orch-llm
orch-llm-text-reply: *as-in-orch-llm

plugin-null-required: {requirement: PLG-11, at: &ran-or-not ["steps[0].error", "steps[0].reply", "steps[0].invocations"]}
plugin-empty-arguments: {requirement: PLG-11, at: *ran-or-not}
plugin-result-to-string:
  requirement: PLG-12
  at: ["steps[0].reply.result.calls[1].result", "steps[0].reply.result.calls[2].result"]
