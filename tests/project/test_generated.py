from tests.support import ROOT
from tools.generate import generated_files


def test_generated_files_are_current():
    stale = [name for name, text in generated_files().items() if (ROOT / name).read_text("utf-8") != text]
    assert stale == [], "run `make generate`"
