"""Writes LICENSE-THIRD-PARTY: the licences of the crates inside each of Carom's builds.

With --check it changes nothing, and fails if the file is out of date.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

OUTPUT = Path(__file__).parent.parent / "LICENSE-THIRD-PARTY"
PLATFORMS = [
    "x86_64-unknown-linux-gnu",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "wasm32-unknown-unknown",
]
NOTICE = re.compile(
    r"licen[cs]e|copying|copyright|notice|^OFL|^UFL|^Hack-Regular\.txt", re.IGNORECASE
)
APACHE = "Used under the Apache License, Version 2.0, whose text is in LICENSE-APACHE."
PREAMBLE = """\
Carom's program, its site and its packages contain some of the works below, among them the fonts of
epaint_default_fonts. Each list of works is followed by its terms.
"""


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--all-features"]
    return subprocess.check_output(command, cwd=OUTPUT.parent, text=True)


def linked() -> list[dict[str, Any]]:
    """The packages whose code ends up in a build, as Cargo describes them."""
    targets = [f"--target={platform}" for platform in PLATFORMS]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    wanted = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))
    filters = [f"--filter-platform={platform}" for platform in PLATFORMS]
    packages = json.loads(cargo("metadata", "--format-version=1", *filters))["packages"]
    return [
        each for each in packages if (each["name"], each["version"]) in wanted and each["source"]
    ]


def terms(package: dict[str, Any]) -> list[str]:
    """The texts that must go with a package. Where Apache's licence is a choice, it is taken."""
    folder, expression = Path(package["manifest_path"]).parent, package["license"] or ""
    files = [*folder.glob("*"), *folder.glob("fonts/*"), *folder.glob("LICENSES/*")]
    named = [path for path in files if NOTICE.search(path.name) or path.parent.name == "LICENSES"]
    notices = sorted(
        path for path in named if path.is_file() and path.suffix not in (".rs", ".spdx")
    )
    texts = []
    if "Apache-2.0" in expression and " AND " not in expression:
        notices, texts = [path for path in notices if "notice" in path.name.lower()], [APACHE]
    elif not notices:
        authors = ", ".join(re.sub(r" *<.*>", "", author) for author in package["authors"])
        texts = [f"By {authors or 'its authors'}, under the standard terms of {expression}."]
    return texts + [path.read_text("utf-8", "replace").strip() for path in notices]


def listing() -> str:
    works: dict[str, set[str]] = defaultdict(set)
    for package in linked():
        for text in terms(package):
            works["\n".join(line.rstrip() for line in text.splitlines())].add(package["name"])
    groups = sorted((sorted(names), text) for text, names in works.items())
    parts = (f"{'=' * 80}\n" + "\n".join(names) + f"\n\n{text}\n" for names, text in groups)
    return "\n".join([PREAMBLE, *parts])


if "--check" not in sys.argv:
    OUTPUT.write_text(listing(), "utf-8")
elif OUTPUT.read_text("utf-8") != listing():
    sys.exit(f"{OUTPUT.name} is out of date; run .ci/licenses.py")
