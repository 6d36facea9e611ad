"""Vectors without a model: each word adds to a few places that its hash picks.

So inputs that share words lie near each other, and others lie at about a right angle.
"""

import math
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterator
from hashlib import shake_128
from itertools import pairwise
from struct import Struct

import regex

Feature = tuple[str, float]
"""Something that inputs can share, and how much that says about them."""

# Scripts that put no space between words, or, as Korean does, none before a particle.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUNS = regex.compile(rf"([{_UNSPACED}]+)|([[\p{{L}}\p{{M}}\p{{N}}\p{{So}}]--[{_UNSPACED}]]+)", regex.V1)
_ENDING = regex.compile(r"(?<=...)(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")
_STEM_LETTERS = 7
_COMMON = frozenset(
    """a about after all also an and any are as at be been but by can could did do does for from had has have
    he her his how i if in into is it its many me much my no not of on or our s she should so t than that the
    their them then there these they this to us was we were what when where which who why will with would you
    your""".split()  # noqa: SIM905
    + list("的了是在有和与我你他她它们这那个么什吗呢吧也都就哪怎のはがをにでとかすま")
)
_COMMON_WEIGHT = 0.15
_SHORT_WORD_WEIGHT = 0.75
_CHARACTER_WEIGHT = 0.6
_TOKEN_PAIR_WEIGHT = 0.5

_PLACES = Struct("<4I")  # one place for each feature would make any collision look like a shared word
_NOISE_SHARE = 0.05  # of a vector's length
_NOISE_DEVIATION = 74  # of a random signed byte


def vector_of(given: str | list[int], dimensions: int) -> list[float]:
    """Of unit length."""
    places: dict[int, float] = {}
    features = _of_text(given) if isinstance(given, str) else _of_tokens(given)
    for (name, weight), count in Counter(features).items():
        weight *= 1 + math.log(count)
        for number in _PLACES.unpack(shake_128(name.encode()).digest(_PLACES.size)):
            place = (number >> 1) % dimensions
            places[place] = places.get(place, 0) + (weight if number & 1 else -weight)
    # Noise from the whole input makes the vector dense, and tells apart inputs that have the same words.
    vector: list[float] = list(array("b", shake_128(str(given).encode()).digest(dimensions)))
    gain = _NOISE_DEVIATION * math.sqrt(dimensions) / _NOISE_SHARE / (math.hypot(*places.values()) or 1)
    for place, value in places.items():
        vector[place] += value * gain
    if not any(vector):
        vector[0] = 1
    scale = 1 / math.hypot(*vector)
    return [value * scale for value in vector]


def _of_text(text: str) -> Iterator[Feature]:
    for unspaced, word in _RUNS.findall(unicodedata.normalize("NFKC", text).casefold()):
        if word:
            yield _of_word(word)
            continue
        for character in unspaced:
            yield character, _COMMON_WEIGHT if character in _COMMON else _CHARACTER_WEIGHT
        for first, second in pairwise(unspaced):
            if first not in _COMMON and second not in _COMMON:
                yield first + second, 1


def _of_word(word: str) -> Feature:
    if word in _COMMON:
        return word, _COMMON_WEIGHT
    if not word.isalpha():  # an order number or the like, in which every character counts
        return word, 1
    # In any language, short words are the common ones, and long ones vary at their ends.
    return _ENDING.sub("", word)[:_STEM_LETTERS], _SHORT_WORD_WEIGHT if len(word) <= 3 else 1


def _of_tokens(tokens: list[int]) -> Iterator[Feature]:
    """OpenAI's tokenizers give the lowest numbers to the commonest tokens."""
    for token in tokens:
        yield f"#{token}", _rarity(token)
    for first, second in pairwise(tokens):
        yield f"#{first} {second}", _TOKEN_PAIR_WEIGHT * max(_rarity(first), _rarity(second))


def _rarity(token: int) -> float:
    return _COMMON_WEIGHT if token < 500 else _SHORT_WORD_WEIGHT if token < 4096 else 1
