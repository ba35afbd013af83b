"""The shape that docs/design.md describes: plain imports, and each difference in its module."""

import re

import pytest

from testbed import ROOT
from tests.support.imports import (
    circles,
    folder_imports,
    python_imports,
    rust_calls,
    rust_code,
    rust_files,
    rust_imports,
    rust_methods,
)

SOURCES = [ROOT / "python/glovebox", *sorted(ROOT.glob("crates/*/src"))]
PYTHON_PACKAGES = [ROOT / name for name in ("python/glovebox", "testbed", "bench", "tests")]
TOOLKITS = r"gtk\d?|gdk|qt\d?|chrom(?:e|ium)|electron|firefox|webkit|libreoffice|soffice|swing|tk"
WINDOW_SYSTEMS = "x11|x11rb|xid|xcb|xinput|xtest|xwayland|wayland|wlroots|kwin|mutter"
# Despite their names, these are conventions that window managers and all toolkits share.
SHARED_ATOMS = "_GTK_[A-Z_]+"
each_source = pytest.mark.parametrize("source", SOURCES, ids=lambda it: it.parent.name)


def imports_of(source):
    if source.name != "src":
        return python_imports(source)
    calls = rust_calls(source)
    return {file: imported | calls[file] for file, imported in rust_imports(source).items()}


def shown(groups, source):
    return [[str(path.relative_to(source)) for path in group] for group in groups]


def mentions(names, files):
    """In identifiers and short strings. A comment or a message may name anything."""
    found = []
    for file in files:
        code = re.sub(SHARED_ATOMS, "", rust_code(file, literals=True))
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", " ", code)
        named = set(re.findall(rf"\b(?:{names})\b", f"{code} {words}".lower()))
        found += [f"{file.relative_to(ROOT)}: {name}" for name in sorted(named)]
    return found


@each_source
def test_no_circle_of_imports_and_calls_has_more_than_three_files(source):
    imports = imports_of(source)
    assert any(imports.values())
    assert shown([group for group in circles(imports) if len(group) > 3], source) == []


@each_source
def test_no_folders_import_each_other(source):
    assert shown(circles(folder_imports(imports_of(source))), source) == []


@pytest.mark.parametrize("source", SOURCES[1:], ids=lambda it: it.parent.name)
def test_no_type_has_more_than_forty_methods(source):
    counts = {kind: len(methods) for kind, methods in rust_methods(source).items()}
    assert counts
    assert {kind: count for kind, count in counts.items() if count > 40} == {}


def test_a_planted_circle_of_calls_is_found(tmp_path):
    (source := tmp_path / "src").mkdir()
    (source / "lib.rs").write_text("mod a; mod b; pub struct Host;")
    for own, other in ["ab", "ba"]:
        method = f"    pub fn {own}(&self) {{ self.{other}() }}"
        (source / f"{own}.rs").write_text(f"use crate::Host;\nimpl Host {{\n{method}\n}}")
    assert circles(rust_imports(source)) == []
    assert shown(circles(imports_of(source)), source) == [["a.rs", "b.rs"]]


def test_the_product_testbed_benchmarks_and_tests_import_one_way():
    folders = folder_imports(python_imports(*PYTHON_PACKAGES))
    assert folders[ROOT / "tests"] >= {ROOT / "python", ROOT / "testbed", ROOT / "bench"}
    assert shown(circles(folders), ROOT) == []


def test_a_planted_circle_between_packages_is_found(tmp_path):
    for package, other in [("bench", "tests"), ("tests", "bench")]:
        (tmp_path / package).mkdir()
        (tmp_path / package / "shared.py").touch()
        (tmp_path / package / "user.py").write_text(f"from {other}.shared import name")
    folders = folder_imports(python_imports(*tmp_path.iterdir()))
    assert shown(circles(folders), tmp_path) == [["bench", "tests"]]


def test_shared_code_names_no_toolkit():
    files = [file for source in SOURCES[1:] for file in rust_files(source)]
    shared = [file for file in files if "toolkits" not in file.relative_to(ROOT).parts]
    assert len(shared) < len(files)
    assert mentions(TOOLKITS, shared) == []


def test_atspi_names_no_window_system():
    assert mentions(WINDOW_SYSTEMS, rust_files(ROOT / "crates/linux/src/windows"))
    atspi = rust_files(ROOT / "crates/linux/src/atspi")
    assert atspi
    assert mentions(WINDOW_SYSTEMS, atspi) == []


@pytest.mark.parametrize(
    "files",
    [
        {
            "src/lib.rs": "mod a; mod b; pub use b::Far;",
            "src/a/mod.rs": "mod one; mod two; pub use self::{one::One, two::*};",
            "src/a/one.rs": "use super::two::{self, Two as Second}; pub struct One(Second);",
            "src/a/two.rs": "pub struct Two(crate::Far); // use crate::b::apart::Apart;",
            "src/b/mod.rs": "mod near; mod apart; pub struct Far(near::Near);",
            "src/b/near.rs": "use crate::a; pub struct Near(a::One);",
            "src/b/apart.rs": 'use crate::a::Two; const TEXT: &str = "super::Far";',
        },
        {
            "pack/a/one.py": "from pack.a import two",
            "pack/a/two.py": "def late():\n    import pack.b",
            "pack/b/__init__.py": "from .near import Near",
            "pack/b/near.py": "from pack.a.one import One",
            "pack/b/apart.py": "from pack.a.two import late",
        },
    ],
    ids=["rust", "python"],
)
def test_a_planted_circle_is_found(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (source,) = tmp_path.iterdir()
    imports = imports_of(source)
    (circle,) = circles(imports)
    assert [file.stem.strip("_") for file in circle] in (
        ["one", "two", "mod", "near"],
        ["one", "two", "init", "near"],
    )
    assert shown(circles(folder_imports(imports)), source) == [["a", "b"]]
