"""Configures Foothill inside other projects and on other systems. Nothing is built."""

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
# No dependency may be found or downloaded. This stands in for CMake's module of the same name.
FETCH_CONTENT = """
function(FetchContent_Declare)
  file(APPEND "${CMAKE_BINARY_DIR}/downloads" "${ARGV}\\n")
endfunction()
function(FetchContent_MakeAvailable package)
  if(package STREQUAL nlohmann_json)
    add_library(nlohmann_json INTERFACE)
    add_library(nlohmann_json::nlohmann_json ALIAS nlohmann_json)
  endif()
endfunction()
"""
OPTIONS = [
    *(
        f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
        for name in ("hwy", "nlohmann_json", "Eigen3", "GTest")
    ),
    "-DFOOTHILL_GLOO_URL=",
    *("-DFOOTHILL_CONDA=", "-DFOOTHILL_CUDA_ARCHS=", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"),
]


class Configure(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.build = self.folder / "build"

    def configure(self, *lines: str, succeeds: bool = True) -> str:
        start = ["cmake_minimum_required(VERSION 3.24)", "project(parent C CXX)"]
        (self.folder / "CMakeLists.txt").write_text("\n".join([*start, *lines, ""]))
        (self.folder / "FetchContent.cmake").write_text(FETCH_CONTENT)
        cmake = [os.environ.get("CMAKE", "cmake"), "-G", "Unix Makefiles", *OPTIONS]
        result = subprocess.run(
            [*cmake, "-S", self.folder, "-B", self.build, f"-DCMAKE_MODULE_PATH={self.folder}"],
            env=os.environ | {"PYTHONPATH": str(self.folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertEqual(result.returncode == 0, succeeds, result.stdout)
        return result.stdout

    def configure_as_subdirectory(self, *lines: str, succeeds: bool = True) -> str:
        return self.configure(*lines, f'add_subdirectory("{SOURCE}" foothill)', succeeds=succeeds)

    def commands(self) -> set[tuple[str, ...]]:
        """Each different command that compiles, without its files."""
        entries = json.loads((self.build / "compile_commands.json").read_text())
        return {tuple(shlex.split(entry["command"])[:-4]) for entry in entries}

    def test_a_parents_fast_math_reaches_neither_compiler_nor_linker(self) -> None:
        self.configure_as_subdirectory(
            'set(CMAKE_CXX_FLAGS "-Ofast -ffinite-math-only -fassociative-math")',
            'set(CMAKE_C_FLAGS "-ffast-math")',
            "add_compile_options(-ffast-math)",
            "add_link_options(-funsafe-math-optimizations)",
        )
        commands = self.commands()
        self.assertTrue(any("-DFOOTHILL_ISA=baseline" in command for command in commands))
        for command in commands:
            language = "c++" if "-std=c++20" in command else "c"
            macros = subprocess.check_output(
                [*command, "-dM", "-E", "-x", language, os.devnull], text=True
            )
            self.assertNotRegex(macros, "__(FAST|ASSOCIATIVE|RECIPROCAL)_MATH__|MATH_ONLY__ 1")
        # This object would make the whole process flush subnormal numbers to zero.
        for name in ("ascendcl", "opapi"):
            link = self.build / f"foothill/src/CMakeFiles/{name}.dir/link.txt"
            plan = subprocess.run([*shlex.split(link.read_text()), "-###"], capture_output=True)
            self.assertIn(b"crti.o", plan.stderr)
            self.assertNotIn(b"crtfastmath", plan.stderr)

    def test_a_parents_own_dependencies_are_used(self) -> None:
        self.configure_as_subdirectory(
            "add_library(nlohmann_json INTERFACE)",
            "target_include_directories(nlohmann_json INTERFACE /parent/json)",
            "add_library(Eigen3::Eigen INTERFACE IMPORTED)",
            "target_include_directories(Eigen3::Eigen INTERFACE /parent/eigen)",
            "add_library(hwy INTERFACE)",
            "target_include_directories(hwy INTERFACE /parent/highway)",
        )
        self.assertFalse((self.build / "downloads").exists())
        for folder in ("/parent/json", "/parent/highway", "/parent/eigen"):
            self.assertIn(folder, str(self.commands()))

    def test_libbacktrace_is_optional(self) -> None:
        log = self.configure_as_subdirectory(
            f'set(CMAKE_FIND_ROOT_PATH "{self.folder}")',
            "set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)",
        )
        self.assertIn("without libbacktrace", log)
        self.assertNotIn("FOOTHILL_HAS_BACKTRACE", str(self.commands()))

    def test_a_gloo_that_keeps_its_port_open_is_passed_over(self) -> None:
        (self.folder / "gloo/transport/tcp").mkdir(parents=True)
        for name in ("libgloo.so", "gloo/alltoall.h", "gloo/transport/tcp/device.h"):
            (self.folder / name).touch()
        installed = (
            f'set(FOOTHILL_GLOO_HEADERS "{self.folder}")',
            f'set(FOOTHILL_GLOO_LIBRARY "{self.folder}/libgloo.so")',
            f'set(FOOTHILL_GLOO_URL "file://{self.folder}/absent.tar.gz")',
        )
        self.assertNotIn("Gloo", self.configure_as_subdirectory(*installed))
        (self.folder / "gloo/transport/tcp/listener.h").touch()
        log = self.configure_as_subdirectory(*installed)
        self.assertIn("absent.tar.gz", log)
        self.assertIn("Building without Gloo", log)

    def test_every_download_is_pinned(self) -> None:
        self.configure("set(FOOTHILL_TESTS ON)", f'include("{SOURCE}/cmake/Dependencies.cmake")')
        downloads = (self.build / "downloads").read_text().splitlines()
        self.assertEqual(len(downloads), 4)
        for download in downloads:
            self.assertRegex(download, r"/[0-9a-f]{40}\.tar\.gz;TLS_VERIFY;ON")

    @unittest.skipUnless(Path(sysconfig.get_path("include"), "Python.h").exists(), "no Python.h")
    def test_a_nanobind_that_is_too_old_is_named(self) -> None:
        (self.folder / "nanobind.py").write_text(f"print({str(self.folder)!r})")
        (self.folder / "nanobind-config.cmake").touch()
        (self.folder / "nanobind-config-version.cmake").write_text("set(PACKAGE_VERSION 2.4.0)")
        log = self.configure_as_subdirectory(
            "set(FOOTHILL_PYTHON ON)", f'set(Python_EXECUTABLE "{sys.executable}")', succeeds=False
        )
        self.assertIn("nanobind is 2.4.0; expected 2.5", log)
        for name in ("pyproject.toml", "tools/lint/requirements.txt"):
            self.assertEqual(
                re.findall(r"nanobind>=([\d.]+)", (SOURCE / name).read_text()), ["2.5"]
            )


if __name__ == "__main__":
    unittest.main()
