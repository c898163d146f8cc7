"""A hatchling hook that copies the ready-made bot into the wheel, where `persona_engine.paths` finds it."""

from typing import Any, override

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED_PATHS = ("actions", "bot", "config.yml", "data", "domain.yml", "endpoints.yml", "models/emulator")


class BundleHook(BuildHookInterface):
    @override
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the checkout's own files.
        if version != "editable":
            build_data["force_include"].update({path: f"persona_engine/_project/{path}" for path in BUNDLED_PATHS})
