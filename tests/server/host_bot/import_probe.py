"""A custom channel that reports on the process in which a host's channels and components run."""

import sys
from importlib import import_module

from rasa.core.channels.channel import InputChannel
from sanic import Blueprint, response
from typing_extensions import override  # noqa: UP035 (Python 3.10)


class ImportProbe(InputChannel):
    @classmethod
    @override
    def name(cls):
        return "import_probe"

    @override
    def blueprint(self, on_new_message):
        routes = Blueprint("import_probe")

        @routes.get("/report")
        async def get_report(request):
            engine_modules = [name for name in sys.modules if name.partition(".")[0] == "persona_engine"]
            try:
                import_module("persona_engine")
                error = None
            except ImportError as import_error:
                error = str(import_error)
            return response.json({"python": sys.version_info[:2], "engine_modules": engine_modules, "error": error})

        return routes
