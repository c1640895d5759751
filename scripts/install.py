"""Makes .venv for `make run`. It must start on Python 3.6, to say that it is too old."""

import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# What TensorFlow and ONNX Runtime both have wheels for.
PYTHONS = ("3.11", "3.12", "3.13")
OLDEST_MACOS = (14,)
OLDEST_GLIBC = (2, 28)

VENV = Path(".venv")
VENV_PYTHON = str(VENV / "bin" / "python")
_SAY_VERSION = "import sys; print('%d.%d' % sys.version_info[:2])"


def _numbers(version: str) -> "tuple[int, ...]":
    return tuple(int(part) for part in version.split(".") if part.isdigit())


def objection(system: str, processor: str, release: str) -> str:
    """Why FinSent cannot be installed there, or nothing. On Linux, `release` is glibc's."""
    if system == "Darwin" and processor != "arm64":
        return (
            "FinSent needs a Mac with Apple silicon and a Python built for it, since TensorFlow "
            "and ONNX Runtime are no longer made for Intel Macs."
        )
    if system == "Darwin" and _numbers(release) < OLDEST_MACOS:
        return f"FinSent needs macOS {OLDEST_MACOS[0]} or later, and this is {release}."
    if system == "Linux" and processor not in ("x86_64", "aarch64"):
        return f"FinSent needs a 64-bit Intel, AMD or Arm processor, and this is {processor}."
    if system == "Linux" and _numbers(release) < OLDEST_GLIBC:
        return "FinSent needs a Linux with glibc {}.{} or later.".format(*OLDEST_GLIBC)
    return ""


def _version_of(python: str) -> str:
    """Its version, or else the shell's complaint."""
    return subprocess.getoutput(f"{shlex.quote(python)} -c {shlex.quote(_SAY_VERSION)}")


def _supported_python() -> str:
    for python in (sys.executable, *(f"python{version}" for version in reversed(PYTHONS))):
        if _version_of(python) in PYTHONS:
            return python
    sys.exit(
        f"FinSent needs Python {PYTHONS[0]} to {PYTHONS[-1]}, and this is "
        f"{platform.python_version()}: install one, or name it as in `make run PYTHON=python3.12`."
    )


def _run(failure: str, *command: str) -> None:
    if subprocess.call(command):
        sys.exit(failure)


def _install_packages() -> None:
    print("Installing FinSent's packages into .venv. The first time, this takes a few minutes.")
    _run(
        "The packages could not be installed, for the reason above. Mend that and run make again.",
        *(VENV_PYTHON, "-m", "pip", "install", "--quiet"),
        *("--requirement", "requirements.txt", "--editable", "."),
    )


def _create() -> None:
    python = _supported_python()
    try:
        _run(
            "Python could not make .venv. On Debian and Ubuntu, install python3-venv first.",
            *(python, "-m", "venv", "--clear", str(VENV)),
        )
        _install_packages()
    except BaseException:
        shutil.rmtree(VENV, ignore_errors=True)
        raise


def main() -> None:
    release = platform.mac_ver()[0] or platform.libc_ver()[1]
    reason = objection(platform.system(), platform.machine(), release)
    if reason:
        sys.exit(reason)
    if _version_of(VENV_PYTHON) in PYTHONS and (VENV / "bin" / "pip").exists():
        _install_packages()
    else:
        _create()


if __name__ == "__main__":
    main()
