"""Benchmarks each interface against its baseline. `make bench` runs it; docs/performance.md has the method."""

import argparse
import asyncio
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import Row, generate_questions

SUITES = ("commands", "bots", "soak", "api")  # "api" is last, since it loads BERT-large into this process


async def main(suites: list[str], temporary_directory: Path) -> None:
    os.environ.update(PERSONA_RATE_LIMIT="0", RASA_TELEMETRY_ENABLED="false", SANIC_HOST="127.0.0.1")
    print(Row.HEADER, flush=True)
    for suite in suites:
        os.environ["PERSONA_DATABASE_URL"] = f"sqlite:///{temporary_directory / suite}.db"
        if suite in ("bots", "soak"):
            from bots import benchmark_bots, run_soak_test

            async for row in (
                benchmark_bots(generate_questions(), temporary_directory)
                if suite == "bots"
                else run_soak_test(generate_questions())
            ):
                print(row, flush=True)
        elif suite == "commands":
            from commands import benchmark_commands

            print(*benchmark_commands(generate_questions(), temporary_directory), sep="\n", flush=True)
        else:
            from api import benchmark_api

            print(*benchmark_api(generate_questions()), sep="\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SUITES, default=SUITES)
    # The system's temporary directory may be a tmpfs, on which fsync takes no time.
    with TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as directory:
        asyncio.run(main(parser.parse_args().only, Path(directory)))
