"""Other ways in which hosts put the same response."""

from mockserver.apis.api import Variations

VARIATIONS: Variations = {}
