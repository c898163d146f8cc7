import pytest

from persona_engine import PersonaError
from persona_engine.atomic import write_atomically


def test_interrupt_preserves_file_and_removes_temporary_file(write_file):
    path = write_file("out.csv", "earlier")
    with pytest.raises(KeyboardInterrupt), write_atomically(path) as temporary_path:
        temporary_path.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in path.parent.iterdir()] == ["earlier"]


def test_file_mode_is_preserved(write_file):
    path = write_file("out.csv", "earlier")
    path.chmod(0o600)
    with write_atomically(path) as temporary_path:
        temporary_path.write_text("later")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("later", 0o600)


@pytest.mark.parametrize("name", ["missing/out.csv", "."])
def test_unwritable_path_fails_before_context_body(tmp_path, name):
    with pytest.raises(PersonaError, match="Cannot write"), write_atomically(tmp_path / name):
        pytest.fail("the context body ran")
