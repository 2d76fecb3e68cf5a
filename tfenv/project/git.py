"""Asking git about a project's repository, without running anything that the repository names."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

from tfenv.errors import HostError, InputError
from tfenv.index.redaction import without_logins

SECONDS = 300

# A repository's own settings can name programs. The commands used here run no hook or filter, which
# leaves the file system monitor, and the transport with which a partial clone fetches objects.
_OPTIONS = ("--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=")
_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# git sets these for its hooks, where they may be about another repository.
_OF_A_HOOK = ("GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")
_REMOTE = re.compile(
    r"(?:(?P<scheme>https?|ssh|git)://(?P<host>[\w.-]+)(?P<port>:\d+)?/|(?P<ssh_host>[\w.-]{2,}):/?)"
    r"(?P<path>[\w.~%+-][\w.~%+/-]*?)(?:\.git)?/?(?:[?#].*)?",
    re.ASCII,
)


def is_installed() -> bool:
    return bool(shutil.which("git"))


def is_work_tree(folder: Path) -> bool:
    """Whether it is the top of a repository, a submodule or a linked worktree."""
    mark = folder / ".git"
    if not os.path.isfile(mark):  # noqa: PTH113 (pathlib raises where permission is denied)
        return all(os.path.lexists(mark / name) for name in ("HEAD", "refs"))
    # A copy of a submodule or of a worktree still has this file, which then leads nowhere.
    return os.path.lexists(folder / os.fsdecode(mark.read_bytes().removeprefix(b"gitdir:").strip()))


def top_of(folder: Path) -> Path | None:
    """The top of the work tree that holds `folder`."""
    folder = folder.resolve()
    return next(filter(is_work_tree, (folder, *folder.parents)), None)


@dataclass(frozen=True)
class Repository:
    top: Path

    @classmethod
    def holding(cls, folder: Path) -> Repository | None:
        """The repository around `folder`. None if it ignores that folder whole, as under tmp/."""
        top = top_of(folder)
        if not top or not is_installed():
            return None
        repository, name = cls(top), folder.resolve().relative_to(top).as_posix()
        if name == "." or not repository._ask("check-ignore", "--no-index", "--", f"./{name}/"):
            return repository
        return repository if repository._ask("ls-files", "--cached", folder=folder) else None

    def files(self, folder: Path) -> list[str]:
        """What git tracks or would track under `folder`. A repository inside it is one name."""
        options = ("-z", "--cached", "--others", "--exclude-standard")
        return self._ask("ls-files", *options, folder=folder).split("\0")[:-1]

    def index(self, folder: Path) -> dict[str, bool]:
        """What git tracks under `folder`, and whether each is checked out."""
        found = {}
        for entry in self._ask("ls-files", "-z", "-t", "--stage", folder=folder).split("\0")[:-1]:
            state, _, name = entry.partition("\t")
            if " 160000 " in state:  # a submodule
                found[f"{name}/"] = any((folder / name).glob("*"))
            else:  # a sparse checkout marks what it skips with S
                found[name] = not state.startswith("S") or os.path.lexists(folder / name)
        return found

    def revision(self) -> str:
        """The commit that is checked out. Empty before the first one."""
        return self._ask("rev-parse", "--verify", "--quiet", "HEAD").strip()

    def last_change(self, folder: Path, before: str, patterns: Sequence[str]) -> str:
        """The day of the last commit before that day to such files under `folder`, if any."""
        options = ("--max-count=1", "--timestamp", f"--before={before}", "HEAD", "--", *patterns)
        seconds = self.revision() and self._ask("rev-list", *options, folder=folder).split(" ")[0]
        return seconds and f"{datetime.fromtimestamp(int(seconds), timezone.utc):%Y-%m-%d}"

    def web_address(self) -> str:
        """The web page of `origin`, or else of the first remote, with no login. May be empty."""
        lines = self._ask("config", "--get-regexp", r"^remote\..*\.url$").splitlines()
        urls = dict(line.partition(" ")[::2] for line in lines)
        remote = urls.get("remote.origin.url") or next(iter(urls.values()), "")
        bare = re.sub(r"^(ssh://)?[\w.-]+@", r"\1", without_logins(remote))
        parts = None if "@" in bare else _REMOTE.fullmatch(bare)
        if not parts:  # a folder, or an address that may still have a login in it
            return ""
        if parts["scheme"] in ("http", "https"):
            return f"{parts['scheme']}://{parts['host']}{parts['port'] or ''}/{parts['path']}"
        return f"https://{parts['host'] or parts['ssh_host']}/{parts['path']}"

    def _ask(self, *arguments: str, folder: Path | None = None) -> str:
        """Run git. With --git-dir, it reads the repository even if another user owns it."""
        place = (f"--git-dir={self.top / '.git'}", f"--work-tree={self.top}")
        inherited = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
        try:
            done = subprocess.run(
                ["git", "-C", folder or self.top, *_OPTIONS, *place, *arguments],
                env=inherited | _VARIABLES,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            cause = f"git did not answer about {self.top} in {SECONDS} s."
            raise HostError(cause, "See why `git status` hangs there.") from None
        if done.returncode not in (0, 1):  # 1 is the answer "no"
            said = done.stderr.decode(errors="replace").strip()[-300:]
            raise InputError(
                f"git cannot read the repository in {self.top}: {said}",
                "Mend it, so that `git status` works there.",
            )
        return os.fsdecode(done.stdout)
