"""The server's latency, rate and memory, and the time of a large report.

usage: python -m tests.benchmarks.serving WORK   (a finished run of egs/speechocean762)
"""

import io
import itertools
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import httpx
import numpy as np
import psutil
import soundfile
from playwright.sync_api import sync_playwright

from sse_py import Scorer
from sse_py.audio.decode import load_audio
from sse_py.core.files import write_lines
from sse_py.core.threads import side_by_side
from sse_py.tables.utterance import read_utterances
from tests.speech import RATE
from tests.web.helpers import SSE, post, sse_serve

REQUESTS, CLIENTS, STEP, REPORTED = 2000, 8, 250, 2500


def timed(action):
    started = time.monotonic()
    return action(), time.monotonic() - started


def mixed_requests(utterances):
    """Of a hundred, five have another prompt, one has none, and one is six recordings joined."""
    for number in range(REQUESTS):
        own = [utterances[(number + n) % len(utterances)] for n in range(6)]
        audio, text = Path(own[0].audio).read_bytes(), own[0].text
        if number % 100 == 50:
            joined = io.BytesIO()
            soundfile.write(
                joined, np.concatenate([load_audio(u.audio) for u in own]), RATE, format="WAV"
            )
            audio, text = joined.getvalue(), " ".join(u.text for u in own)
        yield audio, "" if number % 100 == 7 else own[1].text if number % 20 == 3 else text


def serve(utterances, expected):
    with sse_serve() as (process, address):
        client = httpx.Client(base_url=address, timeout=120, trust_env=False)
        four = sorted(utterances, key=lambda u: abs(u.duration - 4))[:30]
        times = [
            timed(lambda u=u: post(client, Path(u.audio).read_bytes(), u.text))[1] for u in four
        ]
        print(f"one client, 4 s of audio: median {median(times):.3f} s, slowest {max(times):.3f} s")
        answers, memory, started = [], [], time.monotonic()
        with ThreadPoolExecutor(CLIENTS) as pool:
            for answer in pool.map(
                lambda sent: post(client, *sent).json(), mixed_requests(utterances)
            ):
                answers.append(answer)
                if len(answers) % STEP == 0:
                    memory.append(psutil.Process(process.pid).memory_info().rss // 10**6)
        rate = len(answers) / (time.monotonic() - started)
    pairs = [(a, e.to_dict()) for a, e in zip(answers, itertools.cycle(expected), strict=False)]
    alike = [(a, e) for a, e in pairs if a["text_source"] == "prompt" and a["text"] == e["text"]]
    same = sum(a["scores"] == e["scores"] for a, e in alike)
    print(f"{CLIENTS} clients: {rate:.1f} a second; {Counter(a['status'] for a in answers)}")
    print(f"{same} of {len(alike)} have the library's scores; MB after each {STEP}: {memory}")


def report(assessments, work):
    results, site = work / "benchmark-report.jsonl", work / "benchmark-report"
    write_lines(results, (assessment.to_json() for assessment in assessments))
    _, seconds = timed(lambda: subprocess.run([*SSE, "report", results, "--out", site], check=True))
    size = sum(path.stat().st_size for path in site.rglob("*")) / 1e6
    print(f"a report of {len(assessments)} recordings: {seconds:.0f} s, {size:.0f} MB")
    painted = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        _, opening = timed(
            lambda: (page.goto((site / "index.html").as_uri()), page.evaluate(painted))
        )
        total = page.locator("#recordings").get_by_role("button", name="Total")
        _, sorting = timed(lambda: (total.click(), page.evaluate(painted)))
    print(f"its class view opens in {opening:.2f} s, and sorts in {sorting:.2f} s")


def main(work):
    test, scorer = list(read_utterances(work / "data" / "learners", ["test"]))[:500], Scorer.load()
    found = list(side_by_side(lambda u: scorer.score(u.audio, u.text, id=u.id), test))
    serve(test, found)
    report(list(itertools.islice(itertools.cycle(found), REPORTED)), work)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
