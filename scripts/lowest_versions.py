"""Install the oldest version that each dependency allows, and use the product once on those."""

import os
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import venv
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]


def floors() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = [*project["dependencies"], *project["optional-dependencies"]["postgres"]]
    return [
        f"{requirement.name}=={bound.version}"
        for requirement in map(Requirement, lines)
        for bound in requirement.specifier
        if bound.operator == ">="
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, symlinks=True)
        install = ["pip", "--python", f"{folder}/bin/python", "install", "--quiet", "--no-compile"]
        subprocess.run([sys.executable, "-m", *install, f"{ROOT}[postgres]", *floors()], check=True)
        pytest = [Path(sysconfig.get_path("scripts"), "pytest"), "-q", "tests/test_smoke.py"]
        environment = os.environ | {"PROGRAM_UNDER_TEST": f"{folder}/bin/taskweb"}
        sys.exit(subprocess.run(pytest, cwd=ROOT, env=environment).returncode)


if __name__ == "__main__":
    main()
