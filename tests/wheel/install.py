"""The wheel as a user has it: an environment of its own, empty caches, and no checkout."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx


@dataclass
class Install:
    environment: Path
    home: Path

    def run(self, program, *arguments):
        with self._start(program, *arguments) as process:
            try:
                output, errors = process.communicate()
            finally:
                process.kill()
        assert process.returncode == 0, errors
        assert "Traceback" not in errors
        return output

    def sse(self, *arguments):
        return self.run("sse", *arguments)

    def score(self, *arguments):
        return json.loads(self.sse("score", *arguments, "--json"))

    def evaluate_python(self, code, *arguments):
        """What the code prints, as JSON."""
        return json.loads(self.run("python", "-c", code, *arguments))

    @contextmanager
    def serving_class(self, *arguments):
        """A client that has the token of the class's link."""
        with self._start("sse", "serve", "--port", 0, *arguments) as process:
            try:
                log, link = "", None
                while not link:
                    line = process.stderr.readline()
                    assert line, log
                    log += line
                    link = re.search(r"(http://\S+)/class/#token=(\S+)", line)
                headers = {"Authorization": f"Bearer {link[2]}"}
                with httpx.Client(
                    base_url=link[1], headers=headers, timeout=120, trust_env=False
                ) as client:
                    yield client
            finally:
                process.kill()
                print(process.stderr.read())

    def _start(self, program, *arguments):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "SSE_"))}
        # No cache is shared: the download and the conversion also vary with the dependencies.
        caches = {"HF_HOME": str(self.home / "hub"), "SSE_CACHE": str(self.home / "cache")}
        return subprocess.Popen(
            [self.environment / "bin" / program, *map(str, arguments)],
            cwd=self.home,
            env=inherited | caches,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
