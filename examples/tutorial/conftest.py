import os

# The app makes its client on import. The tests need no real key, and mock OpenAI's own URL.
os.environ["OPENAI_API_KEY"] = "test"
os.environ.pop("OPENAI_BASE_URL", None)
