"""Settings for one call, and the defaults that model agents share."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from reference_impl.core.contracts import FunctionContract, require_contract
from reference_impl.core.schemas import OutputSchema
from reference_impl.core.toolbox import Toolbox

DEFAULT_SYSTEM_MESSAGE = "You are a helpful AI assistant"
DEFAULT_TEMPERATURE = 0.7
DEFAULT_MAX_TOKENS = 1024


@dataclass(frozen=True, kw_only=True)
class GenerateReplyOptions:
    """Settings for one call. `stop` and `functions` join the agent's own; the rest replace them."""

    temperature: float | None = None
    max_tokens: int | None = None
    stop: str | Sequence[str] | None = None
    functions: Sequence[FunctionContract] | None = None
    output_schema: OutputSchema | None = None
    # How stacked function middlewares find one another.
    _toolbox: Toolbox | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        for function in self.functions or ():
            require_contract(function)


def stop_sequences(stop: str | Sequence[str] | None) -> list[str]:
    return [stop] if isinstance(stop, str) else list(stop or ())
