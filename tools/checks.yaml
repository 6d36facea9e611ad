# What each check refuses, and what that rests on. `make generate` makes docs/checks.md from this.
types:
  refuses: 'A missing required field, a wrong type, or a value outside a fixed list. Embeddings: an `input` that
    mixes text and tokens'
  rests_on: Recordings (missing), reports (`response_format.type`), specification
ranges:
  refuses: 'A number out of range; more than 128 tools or, on openai, azure, groq and copilot, 4 stop sequences. Embeddings: `dimensions` that the
    model cannot give, `""` in a list, more than 2,048 inputs, 8,192 words in one or 300,000 in all'
  rests_on: Reports (tools), specification
unknown_parameter:
  refuses: An unknown top-level key; on Responses, only one that belongs to Chat Completions
  rests_on: Reports
empty_array:
  refuses: 'Empty `messages`, `tool_calls` or `functions`. Embeddings: an empty `input`'
  rests_on: Reports
orphan_tool_message:
  refuses: A tool's result that answers no call
  rests_on: Reports
unanswered_tool_call:
  refuses: A call with no result (on Chat Completions, straight after it)
  rests_on: Reports
null_content:
  refuses: Null or absent content, except beside calls, a refusal or audio
  rests_on: Reports
message_name:
  refuses: A `name` with a space or one of `< > | \ /`
  rests_on: Reports
content_part:
  refuses: A content part of the wrong type, such as `input_text` on Chat Completions
  rests_on: Specification, reports
image_format:
  refuses: A `data:` image that does not start as a PNG, JPEG, GIF or WebP does
  rests_on: Recordings
image_part:
  refuses: A bare string for `image_url`; an image from the assistant
  rests_on: Reports
tool_choice:
  refuses: A `tool_choice` object of the wrong shape
  rests_on: One report, specification
tool_name:
  refuses: A tool name with anything but ASCII letters, digits, `_` and `-`
  rests_on: Reports
schema_name:
  refuses: The same in an output schema's name, such as `Page[Item]`
  rests_on: Reports
tool_name_length:
  refuses: A tool name over 128 characters
  rests_on: 'Reports: the higher of two limits'
call_id_length:
  refuses: A call id over 64 characters
  rests_on: 'Reports: the higher of two limits'
schema:
  refuses: An invalid tool or output schema, an array without `items`, or a root that is a union or no object
  rests_on: Reports
strict_schema:
  refuses: A `strict` schema that is absent, has an open object, or has an optional key
  rests_on: Recordings, reports (optional)
strict_keyword:
  refuses: 'In a `strict` schema: `oneOf`, `allOf`, a format such as `uri`, `$ref` with siblings, no `type`, over
    10 levels or 1,000 enum values'
  rests_on: Reports, specification (enum)
json_word:
  refuses: '`json_object` when no message has the word "json", in any case'
  rests_on: Reports
dependent_option:
  refuses: '`stream_options` without `stream`; `tool_choice` or `parallel_tool_calls` without `tools`; `top_logprobs`
    without `logprobs`'
  rests_on: Reports, specification (`top_logprobs`)
reasoning_model:
  refuses: 'What [a model](#models) does not take, such as `max_tokens` on a reasoning model'
  rests_on: Recordings (`stop`, roles, audio), reports
output_limit:
  refuses: A token limit over 16,384 on gpt-4o and gpt-4o-mini
  rests_on: Reports
web_search:
  refuses: '`web_search_options` on a known model that cannot search'
  rests_on: Recordings
previous_response:
  refuses: 'Responses: an unknown previous response, conversation or item'
  rests_on: Reports (response)
stored_item:
  refuses: 'Responses: a reference to an item that `store: false` did not keep'
  rests_on: Reports
duplicate_item:
  refuses: 'Responses: the same item twice'
  rests_on: Reports
item_id:
  refuses: 'Responses: an item id with the wrong prefix'
  rests_on: Reports
reasoning_pairing:
  refuses: 'Responses: a reasoning item without the item after it, or the reverse'
  rests_on: Recordings, reports
api_key:
  refuses: A missing or wrong key (401), if the script sets `api_key`
  rests_on: Recordings (wrong), reports (missing)
model:
  refuses: 'A model or Azure deployment outside `models`, if the script sets that list. Embeddings: a known chat
    model'
  rests_on: Recordings
context_window:
  refuses: A prompt whose estimate is over `context_window`, if the script sets it
  rests_on: Reports
host_field:
  refuses: 'Gemini: `frequency_penalty`, `store`, unknown keys. Mistral (422): `max_completion_tokens`, `reasoning_content`,
    a user''s `name`. Groq: `reasoning_content`'
  rests_on: Reports
thought_signature:
  refuses: On `gemini-3` models, a call of this turn that comes back unsigned
  rests_on: Reports
call_id_format:
  refuses: A call id that is not nine letters and digits
  rests_on: Reports
reasoning_sent_back:
  refuses: In thinking mode, a call of this turn without `reasoning_content`. Calls scripted without `reasoning`
    are given some.
  rests_on: Reports
json_schema_format:
  refuses: A `json_schema` response format
  rests_on: Reports
developer_role:
  refuses: A `developer` message
  rests_on: Reports
empty_tools:
  refuses: '`tools: []`. Any script can switch this one on.'
  rests_on: Reports; for OpenAI they conflict
