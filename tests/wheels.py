"""Folders of wheels for real pip, packed from the tests' own environment so that no registry is asked."""

import os
import zipfile
from importlib.metadata import distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def pack(folder, *requirements):
    """Write a wheel for each package that the requirements need, except git-tdocs itself."""
    for name in _needed(requirements) - {"git-tdocs"}:
        package = distribution(name)
        tags = [line.removeprefix("Tag: ") for line in package.read_text("WHEEL").splitlines() if line[:4] == "Tag:"]
        tag = "-".join(".".join(sorted(set(part))) for part in zip(*(tag.split("-") for tag in tags), strict=True))
        with zipfile.ZipFile(folder / f"{name.replace('-', '_')}-{package.version}-{tag}.whl", "w") as wheel:
            for file in package.files:
                if file.parts[0] != ".." and file.suffix != ".pyc":
                    wheel.write(file.locate(), file)
    return folder


def use_only(folder, monkeypatch):
    """Make the folder pip's only source of packages."""
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    settings = {"CONFIG_FILE": os.devnull, "NO_INDEX": 1, "FIND_LINKS": folder, "DISABLE_PIP_VERSION_CHECK": 1}
    for name, value in settings.items():
        monkeypatch.setenv(f"PIP_{name}", str(value))


def _needed(requirements):
    waiting, seen = [Requirement(text) for text in requirements], set()
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        for extra in ("", *wanted.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                further = map(Requirement, distribution(name).requires or ())
                waiting += [each for each in further if not each.marker or each.marker.evaluate({"extra": extra})]
    return {name for name, _ in seen}
