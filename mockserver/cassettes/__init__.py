"""Recorded traffic: reading it, replaying it, recording it and turning it into scripts."""

from mockserver.cassettes.interaction import CassetteError, Interaction
from mockserver.cassettes.reading import is_cassette, read_cassette
from mockserver.cassettes.recording.recorder import Recorder
from mockserver.cassettes.replay.player import Replay

__all__ = ["CassetteError", "Interaction", "Recorder", "Replay", "is_cassette", "read_cassette"]
