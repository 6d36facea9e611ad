"""What to pass when a model refuses a parameter that the agent sends by default."""

from collections.abc import Mapping

from openai import APIStatusError


def add_advice(error: APIStatusError, advice: Mapping[str, str]) -> None:
    """Add the advice for each parameter that the error names to its text. Its class and body stay."""
    if error.status_code not in (400, 422):
        return
    for parameter, remedy in advice.items():
        # Only OpenAI's errors have `param`; other hosts name the parameter in the text.
        if parameter == error.param or (error.param is None and parameter in error.message):
            error.message = f"{error.message}\nThe agent sent {parameter}. To leave it out, {remedy}."
            error.args = (error.message,)
