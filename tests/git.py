"""A real git repository with a world in it, for tests of working in a team."""

import os
import subprocess

from pyrelago.world import open_world, save_world

IDENTITY = {"NAME": "Test", "EMAIL": "test@example.invalid"}
ENVIRONMENT = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in IDENTITY.items()}
ENVIRONMENT |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_EDITOR": "true"}


class Team:
    """A repository at `top`, whose branch `main` starts with a world in the folder `level`."""

    def __init__(self, top, world=None):
        self.top = top
        self.folder = top / "level"
        top.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main", "--template=")
        if world:
            save_world(world, self.folder)
            self.commit("base")

    def git(self, *arguments, check=True, text=True):
        """Run git at the top, and return the finished process."""
        command = ["git", "-C", self.top, "-c", "gc.auto=0", "-c", "maintenance.auto=false", *arguments]
        done = subprocess.run(command, capture_output=True, text=text, env=os.environ | ENVIRONMENT)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def commit(self, message="edit"):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)

    def save(self, edit):
        """Open the world, and save what a function makes of it."""
        save_world(edit(open_world(self.folder)), self.folder)

    def diverge(self, mine, theirs):
        """Commit one edit on a new branch `theirs`, and another on `main`, which stays checked out."""
        self.git("checkout", "--quiet", "-B", "theirs")
        self.save(theirs)
        self.commit("theirs")
        self.git("checkout", "--quiet", "main")
        self.save(mine)
        self.commit("mine")

    def merge(self):
        """Run `git merge theirs`, and return whether it went through without a conflict."""
        return self.git("merge", "--no-edit", "theirs", check=False).returncode == 0

    def changed_paths(self):
        """Return the files in the world's folder that differ from the last commit's."""
        lines = self.git("status", "--porcelain", "--untracked-files=all").stdout.splitlines()
        return sorted(line[3:].removeprefix("level/") for line in lines)
