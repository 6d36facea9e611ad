"""Log probabilities, which Chat Completions and Responses write alike."""


def logprobs_of(words: list[str], top: int) -> list[dict[str, object]]:
    """Made-up but well-formed figures: the chosen token is always the likeliest."""
    return [
        _logprob(word, 0) | {"top_logprobs": [_logprob(word + "_" * rank, rank) for rank in range(top)]}
        for word in words
    ]


def _logprob(token: str, rank: int) -> dict[str, object]:
    return {"token": token, "logprob": -0.125 - 3 * rank, "bytes": list(token.encode())}
