"""`python -m persona_engine` is the `persona` command."""

from persona_engine.cli import main

if __name__ == "__main__":
    main()
