# The PyInstaller specification of the installed Fracas. build_application.py runs it.
import ast
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

from fracas.engine.build_info import is_compiled

if not is_compiled():
    raise SystemExit("the application requires a compiled wheel, got an interpreted one")

PACKAGE_DIRECTORY = Path(find_spec("fracas").origin).parent


def list_hidden_imports():
    """Return every module of Fracas, and every module that one imports.

    PyInstaller sees neither lazy imports by name nor the imports of compiled modules.
    """
    names = {"fracas.native__mypyc", "librt.internal", "_cffi_backend"}
    for path in PACKAGE_DIRECTORY.rglob("*.py"):
        parts = path.relative_to(PACKAGE_DIRECTORY.parent).with_suffix("").parts
        names.add(".".join(parts).removesuffix(".__init__"))
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                names.add(node.module)
    return sorted(names)


analysis = Analysis(
    [str(PACKAGE_DIRECTORY / "cli/application.py")],
    hiddenimports=list_hidden_imports(),
    datas=[
        *collect_data_files("fracas"),
        # The metadata contains each package's licence.
        *copy_metadata("fracas", recursive=True),
        *copy_metadata("discord.py", recursive=True),
        *copy_metadata("pyvips-binary", recursive=True),
    ],
    excludes=["distributed", "readline", "setuptools", "tkinter"],
)
# A console program: its window shows the GM's link, and it also serves as the command line.
executable = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="fracas")
COLLECT(executable, analysis.binaries, analysis.datas, name="Fracas")
