"""Detection of the mypyc-compiled build."""


def is_compiled() -> bool:
    # Compiled functions have no `__code__` attribute.
    return not hasattr(is_compiled, "__code__")
