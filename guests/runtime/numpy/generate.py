"""Writes the sources that NumPy's own build generates. It runs in the sandbox, so they are the same on every host.

With the name of a `.pyx` file it runs Cython on that. Without one it does all the rest, which must come first.
"""

import importlib
import re
import runpy
import sys
from pathlib import Path

# What Meson would find for our target.
SIZES = {"SHORT": 2, "INT": 4, "WCHAR_T": 4, "FLOAT": 4, "LONGDOUBLE": 16, "COMPLEX_DOUBLE": 16, "COMPLEX_LONGDOUBLE": 32}
WORD = 8
SETTINGS = {
    "NPY_ABI_VERSION": "0x02000000",
    "NPY_API_VERSION": "0x00000015",
    "NPY_NO_SMP": "1",
    "NPY_VISIBILITY_HIDDEN": '__attribute__((visibility("hidden")))',
}
PRESENT = re.compile(
    r"NPY_HAVE_ENDIAN_H|HAVE_(FTELLO|FSEEKO|STRTOLD_L|___?BUILTIN_\w+|LDOUBLE_INTEL_EXTENDED_16_BYTES_LE"
    r"|C(ABS|ARG|EXP|LOG|POW|SQRT|A?(SIN|COS|TAN)H?)[FL]?)"
)
PLACEHOLDERS = {"P": "NPY_", "WITH_CPU_BASELINE_N": "0", "WITH_CPU_DISPATCH_N": "0", "CROSS_COMPILED": "true"}
# Each loop has one version only. The sorts that are all vector code have none.
NO_DISPATCH = """#undef NPY_MTARGETS_CONF_BASELINE
#undef NPY_MTARGETS_CONF_DISPATCH
#define NPY_MTARGETS_CONF_DISPATCH(...)
#define NPY_MTARGETS_CONF_BASELINE(CB, ...) {baseline}
"""


def definition(line: re.Match[str]) -> str:
    name = line[1]
    if "SIZEOF_" in name:
        return f"#define {name} {SIZES.get(name.partition('SIZEOF_')[2], WORD)}"
    return f"#define {name} {SETTINGS.get(name, 1)}" if name in SETTINGS or PRESENT.fullmatch(name) else ""


def configure(template: str, output: str) -> None:
    text = re.sub(r"#mesondefine (\w+)", definition, Path(template).read_text())
    Path(output).write_text(re.sub(r"@(\w+)@", lambda name: PLACEHOLDERS.get(name[1], ""), text))


def run_script(script: str, *arguments: str) -> None:
    sys.argv = [script, *arguments]
    sys.path.insert(0, str(Path(script).parent.absolute()))
    runpy.run_path(str(Path(script).absolute()), run_name="__main__")
    del sys.path[0]


def generate() -> None:
    configure("numpy/_core/config.h.in", "numpy/_core/config.h")
    configure("numpy/_core/include/numpy/_numpyconfig.h.in", "numpy/_core/include/numpy/_numpyconfig.h")
    configure("meson_cpu/main_config.h.in", "numpy/_core/npy_cpu_dispatch_config.h")
    configure("numpy/__config__.py.in", "numpy/__config__.py")
    for source in sorted(Path("numpy/_core/src").glob("*/*.dispatch.c*")):
        baseline = "" if source.parent.name == "npysort" else "NPY__CPU_EXPAND(CB(__VA_ARGS__))"
        Path("numpy/_core", source.name.partition(".")[0] + ".dispatch.h").write_text(NO_DISPATCH.format(baseline=baseline))
    for template in sorted(Path("numpy/_core/src").glob("*/*.src")):
        run_script("numpy/_build_utils/process_src_template.py", str(template), "-o", str(template.with_suffix("")))
    for template in sorted(Path("numpy/random").glob("*.in")):
        run_script("numpy/_build_utils/tempita.py", str(template), "-o", str(template.with_suffix("")))
    generators = "numpy/_core/code_generators"
    run_script(f"{generators}/generate_umath.py", "-o", "numpy/_core/__umath_generated.c")
    run_script(f"{generators}/generate_umath_doc.py", "-o", "numpy/_core/_umath_doc_generated.h")
    run_script(f"{generators}/generate_numpy_api.py", "-o", "numpy/_core/include/numpy")
    run_script(f"{generators}/generate_ufunc_api.py", "-o", "numpy/_core/include/numpy")


def cythonize(source: str) -> None:
    sys.argv = ["cython", "-3", "--no-c-in-traceback", "-Xemit_code_comments=False", source]
    importlib.import_module("Cython.Compiler.Main").main(command_line=1)


if sys.argv[1:]:
    cythonize(sys.argv[1])
else:
    generate()
