"""Every limit of the mock, in one place."""

MB = 1024 * 1024

HEAD_BYTES = 256 * 1024  # a request's first line and headers
BODY_BYTES = 64 * MB
BODY_NESTING = 200
SOCKET_TURNS = 1000  # messages on one WebSocket that wait for their answer

DOCUMENT_BYTES = 16 * MB
DOCUMENT_NESTING = 100
ALIAS_BYTES = 16 * MB  # what YAML aliases may add to a document
ALIAS_BYTES_PER_VALUE = 16

PATTERN_SECONDS = 0.5  # for one search by a rule's regular expression
TEMPLATE_CACHE_BYTES = 16 * MB
PARAMETER_CACHE_BYTES = 4 * MB  # for each API

MOUNTS = 10_000
JOURNAL_BYTES = 32 * MB  # for each mount
STORE_BYTES = 32 * MB  # of stored responses and conversations, for each mount
ALL_JOURNALS_BYTES = 512 * MB
ENDED_MOUNTS = 200  # kept for the inspector, within JOURNAL_BYTES in all
REPLY_BYTES = 64 * MB  # of text, over all choices
REPLY_EVENTS = 200_000
REPLY_WRITES = 1_000_000
EMBEDDING_REQUEST_BYTES = 4 * MB
EMBEDDING_NUMBERS = 2048 * 4096  # in one reply
