# Which API each check is for, what it refuses, and what that rests on. `make generate` makes docs/generated/checks.md
# from this, and tests/mock/test_check_table.py holds the mock to `apis`.
types:
  apis: [chat, responses]
  refuses: 'A missing required field, a wrong type, or a value outside a fixed list. Embeddings: an `input`
    that mixes text and tokens'
  rests_on: Recordings (missing), reports (`response_format.type`), specification
ranges:
  apis: [chat, responses]
  refuses: 'A number out of range. Chat Completions: more than 128 tools or, on openai, azure, groq and copilot,
    4 stop sequences. Embeddings: `dimensions` that the model cannot give, `""` in a list, more than 2,048 inputs,
    8,192 words in one or 300,000 in all'
  rests_on: Reports (tools), specification
unknown_parameter:
  apis: [chat, responses]
  refuses: 'Chat Completions: any unknown top-level key. Responses: a parameter of Chat Completions, such as
    `messages`; `max_tokens`†, `stop`† or `stream_options.include_usage`†; `name`†, `tool_calls`† or `cache_control`†
    in a message'
  rests_on: Reports
empty_array:
  apis: [chat]
  refuses: 'Empty `messages`, `tool_calls` or `functions`. Embeddings: an empty `input`'
  rests_on: Reports
orphan_tool_message:
  apis: [chat, responses]
  refuses: A tool's result that answers no call
  rests_on: Reports
unanswered_tool_call:
  apis: [chat, responses]
  refuses: A call with no result (on Chat Completions, straight after it)
  rests_on: Reports
null_content:
  apis: [chat]
  refuses: Null or absent content, except beside calls, a refusal or audio
  rests_on: Reports
message_name:
  apis: [chat]
  refuses: A `name` with a space or one of `< > | \ /`
  rests_on: Reports
content_part:
  apis: [chat, responses]
  refuses: 'A content part of the wrong type, such as `input_text` on Chat Completions. Responses: a part with
    no type or outside a message; `input_text` from the assistant, or `output_text`† from anyone else'
  rests_on: Specification, reports
image_format:
  apis: [chat, responses]
  refuses: A `data:` image that does not start as a PNG, JPEG, GIF or WebP does
  rests_on: Recordings (Chat Completions), reports (Responses)
image_part:
  apis: [chat, responses]
  refuses: 'Chat Completions: a bare string for `image_url`, or an image from the assistant. Responses: an object
    for `image_url`'
  rests_on: Reports, specification
tool_choice:
  apis: [chat, responses]
  refuses: 'A `tool_choice` object of the wrong shape, such as the other API''s. Responses: a function that is not
    offered†'
  rests_on: Reports, specification
tool_name:
  apis: [chat, responses]
  refuses: A tool name with anything but ASCII letters, digits, `_` and `-`
  rests_on: Reports
schema_name:
  apis: [chat, responses]
  refuses: The same in an output schema's name, such as `Page[Item]`
  rests_on: Reports
tool_name_length:
  apis: [chat, responses]
  refuses: A tool name over 128 characters
  rests_on: 'Reports: the higher of two limits'
call_id_length:
  apis: [chat, responses]
  refuses: 'A call id over 64 characters. Responses: an empty one too'
  rests_on: 'Reports: the higher of two limits'
schema:
  apis: [chat, responses]
  refuses: An invalid tool or output schema, an array without `items`, or a root that is a union or no object
  rests_on: Reports
strict_schema:
  apis: [chat, responses]
  refuses: A `strict` schema that is absent, has an open object or an optional key, or requires a key that it
    does not define or that is a map. A map that may be null passes.
  rests_on: Recordings (open, optional, the map that passes), reports
strict_keyword:
  apis: [chat, responses]
  refuses: 'In a `strict` schema: `oneOf`, `allOf`, `not`, `if`, `dependentRequired`, `dependentSchemas`, `propertyNames`,
    `uniqueItems`, a format such as `uri`, a lookaround in `pattern`, `$ref` with siblings or into `properties`,
    no `type`, over 10 levels or 1,000 enum values'
  rests_on: Reports; OpenAI's guide as others quote it (`not`, `if`, `dependent...`), specification (enum)
json_word:
  apis: [chat, responses]
  refuses: '`json_object` when no message has the word "json", in any case. On Responses, `instructions`† do
    not count at OpenAI or Azure.'
  rests_on: Reports
dependent_option:
  apis: [chat, responses]
  refuses: 'Chat Completions: `stream_options` without `stream`; `tool_choice` or `parallel_tool_calls` without
    `tools`; `top_logprobs` without `logprobs`; `metadata` without `store`. Responses: a forced call without `tools`†; `previous_response_id`
    with `conversation`'
  rests_on: Reports, specification (`top_logprobs`, `conversation`)
reasoning_model:
  apis: [chat, responses]
  refuses: What [a model](#models) does not take, such as `max_tokens` on a reasoning model
  rests_on: Recordings (`stop`, `logprobs`, roles, audio, images, formats), reports
output_limit:
  apis: [chat]
  refuses: A token limit over 16,384 on gpt-4o and gpt-4o-mini
  rests_on: Reports
web_search:
  apis: [chat]
  refuses: '`web_search_options` on a known model that cannot search'
  rests_on: Recordings
previous_response:
  apis: [responses]
  refuses: An unknown previous response, conversation or item
  rests_on: Reports (response)
stored_item:
  apis: [responses]
  refuses: 'A reference to an item that `store: false` did not keep'
  rests_on: Reports
duplicate_item:
  apis: [responses]
  refuses: The same item twice
  rests_on: Reports
item_id:
  apis: [responses]
  refuses: An item id with the wrong prefix, or over 64 characters†
  rests_on: Reports
reasoning_pairing:
  apis: [responses]
  refuses: A reasoning item without the item after it, or the reverse
  rests_on: Recordings, reports
api_key:
  apis: [chat, responses]
  refuses: A missing or wrong key (401), if the script sets `api_key`
  rests_on: Recordings (wrong), reports (missing)
model:
  apis: [chat, responses]
  refuses: 'A model or Azure deployment outside `models`, if the script sets that list. Embeddings: a known
    chat model'
  rests_on: Recordings
context_window:
  apis: [chat, responses]
  refuses: A prompt whose estimate is over `context_window`, if the script sets it
  rests_on: Reports
host_field:
  apis: [chat]
  refuses: 'Gemini: `frequency_penalty`, `store`, unknown keys. Mistral (422): `max_completion_tokens`, `reasoning_content`,
    a user''s `name`. Groq: `reasoning_content`'
  rests_on: Reports
thought_signature:
  apis: [chat]
  refuses: On `gemini-3` models, a call of this turn that comes back unsigned
  rests_on: Reports
call_id_format:
  apis: [chat]
  refuses: A call id that is not nine letters and digits
  rests_on: Reports
reasoning_sent_back:
  apis: [chat]
  refuses: In thinking mode, a call of this turn without `reasoning_content`. Calls scripted without `reasoning`
    are given some.
  rests_on: Reports
json_schema_format:
  apis: [chat]
  refuses: A `json_schema` response format
  rests_on: Reports
forced_tool:
  apis: [chat]
  refuses: 'In thinking mode, `tool_choice: required`'
  rests_on: Recordings
developer_role:
  apis: [chat]
  refuses: A `developer` message
  rests_on: Reports
empty_tools:
  apis: [chat]
  refuses: '`tools: []`. Any script can switch this one on.'
  rests_on: Reports; for OpenAI they conflict
file_part:
  apis: [chat, responses]
  refuses: Sound or video as `file_data`
  rests_on: Recordings
metadata:
  apis: [chat, responses]
  refuses: More than 16 keys, a key over 64 characters, or a value that is over 512 or is not text
  rests_on: Reports, specification
key_length:
  apis: [chat, responses]
  refuses: A `prompt_cache_key` or `safety_identifier` over 64 characters
  rests_on: Reports (the first), specification (the second)
returned_item:
  apis: [responses]
  refuses: '† An item sent back in a form that is not taken: reasoning with no `summary`, with `status: null`
    or with `content`; a call with the SDK''s `async_` or `parsed_arguments`. Python''s `model_dump()` gives
    such items, and `to_dict()` does not.'
  rests_on: 'Reports (`content`: of OpenAI''s Codex backend), specification (`summary`)'
encrypted_content:
  apis: [responses]
  refuses: '† Readable text as a reasoning item''s `encrypted_content`: anything with a space or beyond ASCII'
  rests_on: Reports
hosted_tool:
  apis: [responses]
  refuses: † `file_search` without `vector_store_ids`, `mcp` without `server_label`, or `code_interpreter` without
    `container`
  rests_on: Specification
call_order:
  apis: [responses]
  refuses: A message or reasoning between a call and its output
  rests_on: Recordings, reports
