"""Build a library's player with its ecosystem's tool, and keep it in the user's cache."""

import fcntl
import json
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from opcount.base.diagnostics import OpcountError
from opcount.run.backends import programs
from opcount.run.backends.libraries.catalogue import LIBRARIES

_HERE = Path(__file__).parent


class Toolchain(ABC):
    """Nothing is written beside the sources, which may be read-only: each build has a copy of them.

    Only the player is kept, since the tool would link its other files again without checking them.
    """

    tool: str
    advice: str
    folder: Path
    patterns: tuple[str, ...]

    def __init__(
        self, library: str, curve: str, options: Mapping[str, str], is_parallel: bool = False
    ) -> None:
        self.is_parallel = is_parallel
        self.library, self.curve, self.options = library, curve, options
        self.package = LIBRARIES[library].package_of(curve)

    @cached_property
    def compiler(self) -> str:
        return self._description.partition("\n")[0]

    @property
    @abstractmethod
    def flags(self) -> str: ...

    @property
    @abstractmethod
    def locked_version(self) -> str: ...

    def program(self) -> Path:
        """The player, which is built now unless it is in the cache."""
        files = sorted(file for pattern in self.patterns for file in self.folder.glob(pattern))
        sources = {file.relative_to(self.folder): self._source(file) for file in files}
        digest = programs.digest([self._description.encode(), self.flags.encode(), *sources.values()])
        key, prefix = f"{self.library}-{digest}", f"{self.tool}-"

        def build(folder: Path) -> Path:
            for name, source in sources.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(source)
            return self._build(folder)

        with programs.shelf("libraries", f"the player for {self.library}") as shelf:
            if found := programs.intact(shelf, key):
                return found
            with (shelf / f"{self.tool}.lock").open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                for abandoned in filter(
                    Path.is_dir, shelf.glob(f"{prefix}*")
                ):  # by a build that was killed outright
                    shutil.rmtree(abandoned, ignore_errors=True)
                return programs.intact(shelf, key) or programs.built(shelf, key, build, prefix)

    @property
    @abstractmethod
    def _description(self) -> str:
        """The compiler's version, and then all else beside the sources that decides what it makes."""

    @abstractmethod
    def _build(self, folder: Path) -> Path: ...

    def _source(self, file: Path) -> bytes:
        return file.read_bytes()

    def _require(self, tool: str, advice: str) -> None:
        if not shutil.which(tool):
            raise OpcountError(
                f"the player for {self.library} is built with {tool}, which is missing: {advice}"
            )

    def _run(self, doing: str, folder: Path, *command: str, **variables: str) -> str:
        self._require(command[0], self.advice)
        try:
            done = programs.run_tool(command, folder, **variables)
        except OSError as error:
            raise OpcountError(f"cannot run {command[0]}: {error.strerror}") from None
        if done.returncode:
            raise OpcountError(f"{command[0]} could not {doing} {self.library}: {_cause(done.stderr)}")
        return done.stdout


class Cargo(Toolchain):
    tool = "cargo"
    advice = "install Rust, with rustup"
    folder = _HERE / "rust"
    patterns = ("Cargo.toml", "Cargo.lock", "build.rs", "src/**/*.rs", "src/*.c")

    @property
    def flags(self) -> str:
        return " ".join(["--release, codegen-units=1,", *self._rustflags, *self._features])

    @property
    def locked_version(self) -> str:
        lock = (self.folder / "Cargo.lock").read_text(encoding="utf-8")
        return str(re.findall(rf'name = "{re.escape(self.package)}"\s+version = "(.*)"', lock)[0])

    @property
    def _features(self) -> list[str]:
        return ["--features=parallel"] * self.is_parallel

    @property
    def _rustflags(self) -> list[str]:
        backend = self.options.get("backend", "auto")
        chosen = [] if backend == "auto" else ["--cfg", f'curve25519_dalek_backend="{backend}"']
        return ["-C", "target-cpu=native", *chosen]

    @cached_property
    def _description(self) -> str:
        self._require("cargo", self.advice)
        questions = (("--version",), ("--print=cfg", "-Ctarget-cpu=native"))
        return "".join(self._run("start for", self.folder, "rustc", *question) for question in questions)

    def _build(self, folder: Path) -> Path:
        if self.library == "mcl":
            self._require("cmake", "install cmake and a C++ compiler")
        target = folder / "target"
        self._run("download", folder, "cargo", "fetch", "--locked", "--quiet")
        variables = {"CARGO_ENCODED_RUSTFLAGS": "\x1f".join(self._rustflags)}
        if self.library == "libsecp256k1":
            variables["LIBRARY_CRATE"] = self._crate(folder)
        self._run(
            "build",
            folder,
            *("cargo", "build", "--frozen", "--quiet", "--release", "--color=never"),
            *(f"--features={self.library}", f"--bin={self.library}", f"--target-dir={target}"),
            *self._features,
            **variables,
        )
        return target / "release" / self.library

    def _crate(self, folder: Path) -> str:
        """Where cargo has unpacked the library's sources."""
        question = ("cargo", "metadata", "--frozen", "--format-version=1", f"--features={self.library}")
        packages = json.loads(self._run("find", folder, *question))["packages"]
        [manifest] = (each["manifest_path"] for each in packages if each["name"] == self.package)
        return str(Path(manifest).parent)


class Go(Toolchain):
    tool = "go"
    advice = "install Go"
    folder = _HERE / "go"
    patterns = ("go.mod", "go.sum", "*.go")

    @property
    def flags(self) -> str:
        return "-trimpath"

    @property
    def locked_version(self) -> str:
        module = (self.folder / "go.mod").read_text(encoding="utf-8")
        return str(re.findall(rf"{re.escape(self.package)} v(\S+)", module)[0])

    @cached_property
    def _description(self) -> str:
        """In the module, where an older Go hands over to the release that go.mod asks for."""
        return self._go("start for", self.folder, "env", "GOVERSION", "GOOS", "GOARCH", "GOAMD64")

    def _source(self, file: Path) -> bytes:
        """Each curve is a package with the same names, and has a player of its own."""
        return file.read_bytes().replace(b"/ecc/bn254", f"/ecc/{self.curve}".encode())

    def _build(self, folder: Path) -> Path:
        self._go("download", folder, "mod", "download")
        self._go("build", folder, "build", "-trimpath", "-o", "player")
        return folder / "player"

    def _go(self, doing: str, folder: Path, *arguments: str) -> str:
        fixed = {"GOFLAGS": "-mod=readonly -buildvcs=false", "GOWORK": "off", "CGO_ENABLED": "0"}
        return self._run(doing, folder, "go", *arguments, **fixed)


TOOLCHAINS: dict[str, type[Cargo | Go]] = {"cargo": Cargo, "go": Go}


def _cause(complaint: str) -> str:
    """One line of a tool's complaint: its first error, and its last word, which is usually the root cause."""
    lines = [line.strip() for line in complaint.splitlines() if line.strip()] or ["it gave no reason"]
    first = next((line for line in lines if line.startswith("error")), lines[-1])
    return "; ".join(line.removeprefix("error: ")[:300] for line in dict.fromkeys((first, lines[-1])))
