from importlib.metadata import version

from conformance.adapters.loop import serve_jobs
from conformance.adapters.reference import FEATURES, MISSING, perform

serve_jobs(perform, name="reference", version=version("chat-conformance"), features=FEATURES, missing=MISSING)
