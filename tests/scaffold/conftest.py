import pytest

from persona_engine.errors import PersonaError
from persona_engine.scaffold import initialize_project

HOST = {
    "config.yml": "language: en\npipeline:\npolicies: null\n",
    "domain.yml": "# Our shop\nintents:\n- greet  # first\n- no\nresponses:\n  utter_hi:\n  - text: Hi\n",
    "data/nlu.yml": "nlu:\n- intent: greet\n  examples: |\n    - hello\n    - hi\n",
}


class ProjectDirectory:
    def __init__(self, path):
        self.path = path

    def write_files(self, files):
        """A content of None deletes the file."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read_text(self, name):
        return (self.path / name).read_bytes().decode()

    def take_snapshot(self):
        return {path: path.is_file() and path.read_bytes() for path in self.path.rglob("*")}

    def run_init(self, files=None):
        """Also assert that every original line is preserved, and that a second run changes nothing."""
        self.write_files(files or {})
        before = self.take_snapshot()
        changes = initialize_project(self.path)
        after = self.take_snapshot()
        for path, content in before.items():
            lines = iter((after[path] or b"").splitlines(keepends=True))
            assert all(line in lines for line in (content or b"").splitlines(keepends=True)), path
        assert not initialize_project(self.path).files
        assert self.take_snapshot() == after
        return changes

    def get_init_error(self, files):
        self.write_files(files)
        before = self.take_snapshot()
        with pytest.raises(PersonaError, match=r"Nothing was changed\.$") as caught:
            initialize_project(self.path)
        assert self.take_snapshot() == before
        return str(caught.value)


@pytest.fixture
def directory(tmp_path):
    return ProjectDirectory(tmp_path)


@pytest.fixture
def host(directory):
    directory.write_files(HOST)
    return directory
