"""Which file imports or calls which, read from the text of the Python package and the crates."""

import ast
import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

_RUST_COMMENT_OR_LITERAL = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?\*/)|\br(#*)".*?"\2|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.S
)
_RUST_TESTS = re.compile(r"^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}", re.S | re.M)
_RUST_IMPL = re.compile(r"^impl(?:<[^{\n]*?>)? (\w+)(?:<[^{\n]*?>)? \{$(.*?)^\}", re.S | re.M)
_RUST_USE = re.compile(r"\buse\s+([\w\s:{},*]+);")
_RUST_PATH = re.compile(r"(?<![\w:.])\w+(?:::\w+)+")


def rust_files(folder):
    """Those that aren't tests."""
    files = sorted(folder.rglob("*.rs"))
    return [it for it in files if "tests" not in it.relative_to(folder).with_suffix("").parts]


def rust_code(file, *, literals):
    """Without comments and unit tests. The `literals` that can be kept are those of few words."""

    def kept(found):
        return found[0] if literals and not found["comment"] and found[0].count(" ") < 3 else " "

    return _RUST_COMMENT_OR_LITERAL.sub(kept, _RUST_TESTS.sub("", file.read_text()))


def rust_imports(source):
    """For a crate's `src`. A name that a module only hands on counts for the file defining it."""
    modules = {}
    for file in rust_files(source):
        parts = file.relative_to(source).with_suffix("").parts
        modules[parts[:-1] if parts[-1] in ("mod", "lib", "main") else parts] = file
    code = {module: rust_code(file, literals=False) for module, file in modules.items()}
    uses = {
        module: [pair for tree in _RUST_USE.findall(text) for pair in _leaves(tree)]
        for module, text in code.items()
    }

    def resolve(module, path, followed=()):
        """The module that defines `path`, or None if it starts in another crate."""
        for position, name in enumerate(path):
            if name in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[name]
            elif (*module, name) in modules:
                module = (*module, name)
            elif (module, name) not in followed and (used := dict(uses[module]).get(name)):
                return resolve(module, used + path[position + 1 :], (*followed, (module, name)))
            elif position == 0:
                return None
            elif name == "*" or re.search(rf"\b{name}\b", code[module]):
                break
            else:
                globs = [used[:-1] for alias, used in uses[module] if alias == "*"]
                homes = (resolve(module, [*glob, name], followed) for glob in globs)
                return next((home for home in homes if home is not None), None)
        return module

    imports = {}
    for module, file in modules.items():
        body = _RUST_USE.sub("", code[module])
        words = set(re.findall(r"\w+", body))
        paths = [path.split("::") for path in _RUST_PATH.findall(body)]
        handed_on = set(re.findall(r"\w+", " ".join(re.findall(r"pub\S* use[^;]*", code[module]))))
        for alias, path in uses[module]:
            # What is taken from a module shows in the paths that start with it.
            is_prefix = any(other[0] == alias for other in paths) and alias.islower()
            if not is_prefix and (alias in words or path[-1] not in handed_on):
                paths.append(path)
        found = (resolve(module, path) for path in paths)
        imports[file] = {modules[it] for it in found if it is not None and it != module}
    return imports


def rust_methods(source):
    """For each type, the file that defines each of its own methods. Those of traits don't count."""
    methods = defaultdict(dict)
    for file in rust_files(source):
        for kind, body in _RUST_IMPL.findall(rust_code(file, literals=False)):
            methods[kind] |= dict.fromkeys(re.findall(r"^    [\w() ]*fn (\w+)", body, re.M), file)
    return methods


def rust_calls(source):
    """A method needs no import. A call counts in a file that names the method's type."""
    methods, calls = rust_methods(source), {}
    for file in rust_files(source):
        code = rust_code(file, literals=False)
        called = set(re.findall(r"\.(\w+)\(", code))
        named = [methods[kind] for kind in methods.keys() & set(re.findall(r"\w+", code))]
        own = {name for homes in named for name, home in homes.items() if home == file}
        calls[file] = {homes[name] for homes in named for name in (called - own) & homes.keys()}
    return calls


def _leaves(tree):
    """`a::{b, c as d}` gives `("b", ["a", "b"])` and `("d", ["a", "c"])`."""
    prefixes, path, alias = [[]], [], None
    for token in re.findall(r"as\s+\w+|\w+|[{},*]", tree + ","):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
            path = []
        elif token in ",}":
            if whole := path and prefixes[-1] + (path if path != ["self"] else []):
                yield alias or whole[-1], whole
            path, alias = [], None
            if token == "}":
                prefixes.pop()
        elif len(token.split()) == 2:
            alias = token.split()[1]
        else:
            path.append(token)


def python_imports(*packages):
    """Late imports count too. So does a compiled module, by its stub."""
    modules, paths = {}, {}
    for package in packages:
        for file in [*package.rglob("*.py"), *package.rglob("*.pyi")]:
            paths[file] = file.relative_to(package.parent).with_suffix("").parts
            modules[".".join(paths[file]).removesuffix(".__init__")] = file
    imports = {}
    for module, file in modules.items():
        names = set()
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                above = paths[file][: -node.level] if node.level else ()
                origin = ".".join(filter(None, [*above, node.module]))
                inner = (f"{origin}.{alias.name}" for alias in node.names)
                names |= {name if name in modules else origin for name in inner}
        imports[file] = {modules[name] for name in names - {module} if name in modules}
    return imports


def circles(imports):
    """The largest groups whose members all reach each other."""
    groups = {name: frozenset([name]) for name in {*imports}.union(*imports.values())}
    while True:
        merged = defaultdict(set)
        for name, imported in imports.items():
            merged[groups[name]] |= {groups[other] for other in imported} - {groups[name]}
        try:
            TopologicalSorter(merged).prepare()
            return sorted(sorted(group) for group in set(groups.values()) if len(group) > 1)
        except CycleError as error:
            group = frozenset().union(*error.args[1])
            groups |= dict.fromkeys(group, group)


def folder_imports(imports):
    """An import ties the two folders that stand side by side where the files' paths part."""
    folders = defaultdict(set)
    for file, imported in imports.items():
        for other in imported:
            own = [it for it in file.parents if it not in other.parents]
            theirs = [it for it in other.parents if it not in file.parents]
            if own and theirs:
                folders[own[-1]].add(theirs[-1])
    return folders
