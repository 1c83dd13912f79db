"""Compile the engine with mypyc. If that fails, the same source is installed interpreted."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

SOURCE_DIRECTORY = Path("src/fracas")
COMPILED_PATTERNS = [
    "checkpoints.py",
    "dice/*.py",
    "grid/*.py",
    "engine/*.py",
    "rules/*/*.py",
    "tactics/*.py",
    "lab/accumulators.py",
    "lab/batch.py",
    "lab/day/batch.py",
    "lab/luck/buckets.py",
    "lab/luck/strata.py",
    "lab/luck/table.py",
    "lab/suggestions/playout.py",
]
# Sheet models lose their field types when compiled; the other modules would not get faster.
INTERPRETED_NAMES = {"__init__.py", "sheet.py", "verbs.py", "tables.py", "snapshot.py", "seeds.py"}
INTERPRETED_NAMES |= {"forecast.py", "rests.py", "display.py", "introspection.py", "gm_verbs.py"}
INTERPRETED_NAMES |= {"phrases.py", "mechanics.py", "options.py", "encounter_checks.py"}
# GCC's indentation check takes minutes on the generated C, and no warning may fail the build.
WARNING_FLAGS = ["-Wno-misleading-indentation", "-Wno-error"]
# With GCC, profile-guided optimization builds twice: to profile a training run, then to optimize.
OPTIMIZATION_FLAGS = ["-O2", "-flto=auto", "-fno-plt", "-fomit-frame-pointer"]
PROFILE_GENERATE_FLAGS = [
    *OPTIMIZATION_FLAGS,
    *("-fprofile-generate", "-fno-schedule-insns", "-fno-gcse", "-fno-tree-pre"),
]
PROFILE_USE_FLAGS = [
    *OPTIMIZATION_FLAGS,
    *("-fprofile-use", "-Wno-missing-profile", "-freorder-blocks-and-partition"),
    "--param=hot-bb-count-ws-permille=999",
    *("--param=max-inline-insns-auto=200", "--param=max-inline-insns-single=400"),
    *("--param=inline-unit-growth=100", "--param=large-function-growth=400"),
]


class SourcePatch(NamedTuple):
    """A substitution in the C that mypyc generates. Recheck each one when upgrading mypyc."""

    pattern: str
    replacement: str


# mypyc 2.5 leaks a reference to each vec that interpreted code passes or assigns.
VEC_LEAK_PATCH = SourcePatch(
    r"(\w+) = Vec(\w+)Api\.unbox\((?:value|obj_\w+)\b.*\n.*VEC_IS_ERROR.*\n.*\n *}$",
    r"\g<0> VEC_\2_DECREF(\1);",
)
# Facts that let GCC drop reference count checks and keep values in registers across error checks.
COMPILER_HINTS = """#include <Python.h>
#undef Py_INCREF
#define Py_INCREF(op) do { PyObject *object_ = (PyObject *)(op); \\
    if (Py_REFCNT(object_) < 1) __builtin_unreachable(); (Py_INCREF)(object_); } while (0)
#undef PyObject_TypeCheck
#define PyObject_TypeCheck(op, type) (Py_TYPE(op)->tp_base == (type) \\
    || Py_TYPE(op) == (type) || PyType_IsSubtype(Py_TYPE(op), (type)))
typedef struct { int64_t value; } VecItem;
PyAPI_FUNC(PyObject *) PyErr_Occurred(void) __attribute__((pure, cold));
PyAPI_FUNC(int) PyType_IsSubtype(PyTypeObject *, PyTypeObject *) __attribute__((pure));
"""
OPTIMIZATION_PATCHES = [
    SourcePatch(r"\A(?=#include <init\.c>)", COMPILER_HINTS),
    # Compile module initializers and argument wrappers at -O0: they are cold, and half of the C.
    SourcePatch(
        r"^(static )?(char|int|PyObject \*) ?CPy(Def_\w+_top_level__|(Exec|Init|Py)_\w+)\(.*[){]$",
        r'__attribute__((cold, optimize("O0"), no_profile_instrument_function)) \g<0>',
    ),
    # Read an i64 attribute without testing that it is set. Unlike a pointer, it cannot crash.
    SourcePatch(
        r"if \(unlikely\((cpy_r_\w+) == -113\) && !\(.*bitmap.*\n.*AttributeError.*\n *}\n"
        r"((?:.*\n){0,2}? *\w+ = )\1 == -113;",
        r"\g<2>0;",
    ),
    # Store a vec's item as a struct member, which cannot alias a reference count.
    SourcePatch(r"^( *)\*\(int64_t \*\)(cpy_r_\w+) =", r"\1((VecItem *)\2)->value ="),
    # A free list holds one instance. Chain them through `vtable`, since contexts nest.
    SourcePatch(
        r"if \((\w+)_free_instance == NULL\) {",
        r"{ self->vtable = (CPyVTableItem *)\1_free_instance;",
    ),
    SourcePatch(
        r"(self = (\w+)_free_instance;\s*)\2_free_instance = NULL;",
        r"\1\2_free_instance = (void *)self->vtable; self->vtable = \2_vtable;",
    ),
]
# "always" makes a compile error fatal; "never" skips compiling; "quickly" skips profiling.
COMPILE_MODE = os.environ.get("FRACAS_COMPILE", "")


def handle_compile_error(error: BaseException) -> None:
    if COMPILE_MODE == "always":
        raise error
    print(f"Compilation failed, so Fracas will run interpreted: {error}", file=sys.stderr)


def patch_sources(extension: Extension, patch: SourcePatch) -> None:
    pattern, match_count = re.compile(patch.pattern, re.MULTILINE), 0
    for source in map(Path, extension.sources):
        code = source.read_bytes().decode()
        patched_code, source_match_count = pattern.subn(patch.replacement, code)
        source.write_bytes(patched_code.encode())
        match_count += source_match_count
    if match_count == 0:
        raise RuntimeError(f"pattern {pattern.pattern!r} matches nothing in {extension.sources}")


def list_compiled_paths() -> list[Path]:
    """Return the files to compile. Every listed pattern and name must match a file."""
    paths: list[Path] = []
    for pattern in COMPILED_PATTERNS:
        matches = sorted(SOURCE_DIRECTORY.glob(pattern))
        if all(path.name in INTERPRETED_NAMES for path in matches):
            raise RuntimeError(f"COMPILED_PATTERNS entry {pattern!r} matches no file to compile")
        paths += matches
    if unmatched_names := INTERPRETED_NAMES - {path.name for path in paths}:
        raise RuntimeError(f"INTERPRETED_NAMES entries {sorted(unmatched_names)} match no file")
    return [path for path in paths if path.name not in INTERPRETED_NAMES]


class AtomicBuildExt(build_ext):
    """A partly compiled package cannot be imported, so one failure discards every extension."""

    def build_extensions(self) -> None:
        if self.compiler.compiler_type == "unix":
            # Build the import shim of each module concurrently with the engine, which is one file.
            self.parallel = True
            for extension in self.extensions:
                extension.extra_compile_args = [*extension.extra_compile_args, *WARNING_FLAGS]
        engine = self.extensions[0]
        patch_sources(engine, VEC_LEAK_PATCH)
        if COMPILE_MODE == "quickly" or not self.has_gcc():
            return super().build_extensions()
        for patch in OPTIMIZATION_PATCHES:
            patch_sources(engine, patch)
        base_flags, self.force = engine.extra_compile_args, True
        engine.extra_compile_args = engine.extra_link_args = [*base_flags, *PROFILE_GENERATE_FLAGS]
        super().build_extensions()
        python_path = os.pathsep.join(filter(None, [self.build_lib, os.environ.get("PYTHONPATH")]))
        training_command = [sys.executable, "-B", "-m", "fracas.lab.pgo_training"]
        exit_code = subprocess.call(training_command, env=os.environ | {"PYTHONPATH": python_path})
        if exit_code:
            raise CCompilerError(f"fracas.lab.pgo_training exited with status {exit_code}")
        engine.extra_compile_args = engine.extra_link_args = [*base_flags, *PROFILE_USE_FLAGS]
        return self.build_extension(engine)

    def has_gcc(self) -> bool:
        if self.compiler.compiler_type != "unix":
            return False
        version = subprocess.check_output([self.compiler.compiler_so[0], "--version"])
        return b"Free Software Foundation" in version

    def run(self) -> None:
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            handle_compile_error(error)
            for output_path in self.get_outputs():
                Path(output_path).unlink(missing_ok=True)
            self.extensions = []


def create_extensions() -> list[Extension]:
    # A compiled module in an editable install would hide edits to its source.
    if COMPILE_MODE == "never" or not {"bdist_wheel", "build_ext"} & set(sys.argv):
        return []
    from mypyc.build import mypycify

    modules = [path.as_posix() for path in list_compiled_paths()]
    # The build environment lacks the runtime dependencies that interpreted modules import.
    flags = ["--ignore-missing-imports", "--follow-imports=silent"]
    try:
        return mypycify([*flags, *modules], group_name="fracas.native", debug_level="0")
    except SystemExit as error:
        handle_compile_error(error)
        return []


setup(ext_modules=create_extensions(), cmdclass={"build_ext": AtomicBuildExt})
