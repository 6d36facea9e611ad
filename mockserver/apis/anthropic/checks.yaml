# What each check refuses, and what that rests on. `make generate` puts this into docs/generated/checks.md.
types:
  refuses: A missing required field, such as `max_tokens`, or a wrong type. A tool or a `tool_choice` in OpenAI's form
  rests_on: Reports, the SDK's types
ranges:
  refuses: A negative `max_tokens`; a `temperature` outside 0 to 1
  rests_on: The SDK's types
unknown_parameter:
  refuses: A parameter that only Chat Completions has, such as `stream_options`; `name` or `tool_calls` in a message;
    `name` in a result; the `parsed_output` that `model_dump()` leaves in a streamed text, as in
    `anthropic` 0.115 for Python. Any other key passes
  rests_on: Reports
empty_array:
  refuses: Empty `messages`
  rests_on: Reports
message_role:
  refuses: A role such as `tool`. A `system` message that comes first or, before Claude 4.8, anywhere
  rests_on: Reports. Recordings show later system messages accepted from 4.8
content_part:
  refuses: A block in OpenAI's form, such as `image_url`. Any other unknown block passes
  rests_on: Reports
image_format:
  refuses: A `media_type` other than JPEG, PNG, GIF and WebP, or data that starts as another of those four
  rests_on: Reports, the SDK's types
empty_text:
  refuses: An empty text block or message; a message or a system block of white space only
  rests_on: Reports. Recordings show white space accepted beside other blocks
tool_result:
  refuses: A result whose `content` is neither text nor a list of blocks, or is empty under `is_error`
  rests_on: Reports, the SDK's types
orphan_tool_message:
  refuses: A `tool_result` that answers no `tool_use` of the message before
  rests_on: Reports (anthropics/claude-code#18947)
unanswered_tool_call:
  refuses: A `tool_use` with no result in the next message, or with text ahead of the results
  rests_on: Reports (anthropics/claude-code#8210)
duplicate_call:
  refuses: Two calls with one id in a message, or two results for one call
  rests_on: Reports. Recordings show an id accepted again in a later message
call_id_format:
  refuses: A call id with anything but ASCII letters, digits, `_` and `-`
  rests_on: Reports
tool_name:
  refuses: The same in a tool's name; a name over 128 characters; two tools of one name
  rests_on: 'Reports: the higher of two limits'
tool_schema:
  refuses: An `input_schema` whose `type` is not `object`, or with `oneOf`, `allOf` or `anyOf` at its top; a parameter's
    name over 64 characters, or with anything but ASCII letters, digits, `_`, `.` and `-`
  rests_on: Reports
tool_choice:
  refuses: A forced call when there are no tools, or to a tool that is not offered
  rests_on: Reports
output_schema:
  refuses: 'An object in the schema of `output_config` without `additionalProperties: false`'
  rests_on: Reports
stop_sequence:
  refuses: A stop sequence of white space only, such as a line break
  rests_on: Reports
prefill:
  refuses: An assistant's text as the last message, from Claude 4.6; on any model, one that ends in white space
  rests_on: Documentation, reports
cache_control:
  refuses: More than four blocks and tools with `cache_control`
  rests_on: Reports
thinking_settings:
  refuses: 'With a thinking budget: one under 1,024 or, without tools, not under `max_tokens`; a forced tool; a
    `temperature` other than 1'
  rests_on: Documentation, reports
thinking_changed:
  refuses: Thinking with an empty signature. In the last assistant message, thinking that the mock sent and that comes
    back edited, reordered, with another signature, or only in part
  rests_on: Documentation, reports
thinking_dropped:
  refuses: With a thinking budget, the calls that open a turn, sent back without the thinking that the mock sent before
    them
  rests_on: Reports up to March 2026. The documentation still requires the blocks, but says that Anthropic now turns
    thinking off without an error
model_settings:
  refuses: 'Before Claude 4.6: adaptive thinking. On 4.5 and 4.6: `temperature` with `top_p`. On 4.6: the effort
    `xhigh`. From 4.7: a thinking budget, or a `temperature` other than 1'
  rests_on: Recordings (effort), documentation (thinking), reports
version_header:
  refuses: 'No `anthropic-version` header. It is on only with `host: anthropic`, or when the app names Anthropic''s URL'
  rests_on: Reports
api_key:
  refuses: A key other than the script's `api_key`
  rests_on: Recordings
model:
  refuses: A model outside the script's `models`
  rests_on: Recordings
context_window:
  refuses: A prompt past the script's `context_window`
  rests_on: Recordings
