import subprocess
import sys

import pytest

from roadcap.pipelines.files import replacing
from roadcap.pipelines.scratch import clear_scratch

WRITER = """
import sys
from pathlib import Path
from roadcap.pipelines.files import replacing
with replacing(Path(sys.argv[1])) as part:
    part.write_text("whole")
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def writer(tmp_path):
    command = [sys.executable, "-c", WRITER, tmp_path / "theirs.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_what_a_killed_command_left_is_cleared_by_the_next(writer, tmp_path):
    writer.kill()
    writer.wait()
    assert len(names(tmp_path)) == 1
    with replacing(tmp_path / "ours.txt") as part:
        part.touch()
    assert names(tmp_path) == ["ours.txt"]


def test_a_running_commands_folder_is_left_alone(writer, tmp_path):
    clear_scratch(tmp_path)
    writer.communicate()
    assert names(tmp_path) == ["theirs.txt"]


def test_a_users_folder_of_a_like_name_is_left_alone(tmp_path):
    (tmp_path / ".roadcap-models/files").mkdir(parents=True)
    clear_scratch(tmp_path)
    assert names(tmp_path / ".roadcap-models") == ["files"]
