import os
import shutil
import subprocess
import sys
import tomllib

import pytest

from finsent.settings import ROOT
from scripts import install

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")


@pytest.fixture
def make(tmp_path):
    """Runs make in a checkout that holds nothing to install, with extra programs on the path."""
    shutil.copy(ROOT / "Makefile", tmp_path)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "requirements.txt").write_text("not a requirement !")
    (tmp_path / "pyproject.toml").touch()
    (programs := tmp_path / "programs").mkdir()

    def run(*arguments, **scripts):
        for name, script in scripts.items():
            (programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (programs / name).chmod(0o755)
        return subprocess.run(
            ["make", *arguments, f"PYTHON={sys.executable}"],
            cwd=tmp_path,
            env=os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"},
            capture_output=True,
            text=True,
            check=False,
        )

    return run


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        (("Darwin", "x86_64", "15.1"), "Apple silicon"),
        (("Darwin", "arm64", "13.6.1"), "macOS 14"),
        (("Linux", "armv7l", "2.36"), "64-bit"),
        (("Linux", "x86_64", "2.17"), "glibc 2.28"),
        (("Linux", "x86_64", ""), "glibc 2.28"),
    ],
)
def test_a_machine_without_wheels_is_told_why(machine, cause):
    assert cause in install.objection(*machine)


def test_supported_machines_and_pythons_are_those_of_the_package():
    assert not install.objection("Darwin", "arm64", "26.0")
    assert not install.objection("Linux", "aarch64", "2.28")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    first_unsupported = int(install.PYTHONS[-1].removeprefix("3.")) + 1
    assert project["requires-python"] == f">={install.PYTHONS[0]},<3.{first_unsupported}"


def test_a_failed_install_leaves_no_environment(make, tmp_path):
    done = make("run")
    assert done.returncode
    assert "could not be installed" in done.stderr
    assert not (tmp_path / ".venv").exists()


@pytest.mark.parametrize(
    ("answer", "installs"),
    [("echo 'GPU 0: A card'", True), ("echo 'No devices were found'; exit 6", False)],
)
def test_make_run_installs_cuda_only_for_a_card(make, answer, installs):
    planned = make("run", "--dry-run", **{"nvidia-smi": answer}).stdout
    assert "finsent app" in planned
    assert ('".[gpu]"' in planned) == installs
