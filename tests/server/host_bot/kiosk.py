from rasa.core.channels.rest import RestInput
from typing_extensions import override  # noqa: UP035 (Python 3.10)


class Kiosk(RestInput):
    @classmethod
    @override
    def name(cls):
        return "kiosk"
