"""The server's latency, rate and memory, and the time of a large report.

usage: python -m tests.benchmarks.serving WORK   (a finished run of egs/speechocean762)
"""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import httpx
import psutil
from playwright.sync_api import sync_playwright

from sse_py import Scorer
from sse_py.core.files import write_lines
from sse_py.corpus.utterance import read_utterances
from tests.web.helpers import SSE, post, sse_serve

REQUESTS, CLIENTS, STEP, REPORTED = 1000, 8, 200, 2500


def timed(action):
    started = time.monotonic()
    return action(), time.monotonic() - started


def serve(utterances, expected, batch_rate):
    with sse_serve() as (process, address):
        client = httpx.Client(base_url=address, timeout=120, trust_env=False)

        def ask(u):
            return post(client, Path(u.audio).read_bytes(), u.text).raise_for_status().json()

        four = sorted(utterances, key=lambda u: abs(u.duration - 4))[:50]
        times = [timed(lambda u=u: ask(u))[1] for u in four]
        print(f"one client, 4 s of audio: median {median(times):.3f} s, slowest {max(times):.3f} s")
        answers, memory, started = [], [], time.monotonic()
        with ThreadPoolExecutor(CLIENTS) as pool:
            for answer in pool.map(ask, utterances):
                answers.append(answer)
                if len(answers) % STEP == 0:
                    memory.append(psutil.Process(process.pid).memory_info().rss // 10**6)
        rate = len(answers) / (time.monotonic() - started)
    same = sum(a["scores"] == e.to_dict()["scores"] for a, e in zip(answers, expected, strict=True))
    print(f"{CLIENTS} clients: {rate:.1f} a second, {rate / batch_rate:.0%} of the batch rate")
    print(f"{same} of {len(answers)} have the same scores; MB after each {STEP}: {memory}")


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
        _, sorting = timed(lambda: page.evaluate(f"sortBy(3); {painted}"))
    print(f"its class view opens in {opening:.2f} s, and sorts in {sorting:.2f} s")


def main(work):
    test, scorer = read_utterances(work / "data" / "learners", ["test"]), Scorer.load()
    utterances = [u for number, u in enumerate(test) if number % 5 < 2][:REQUESTS]
    scorer.score(utterances[0].audio, utterances[0].text)
    found, seconds = timed(lambda: [scorer.score(u.audio, u.text, id=u.id) for u in utterances])
    print(f"in a batch: {len(found) / seconds:.1f} recordings a second")
    serve(utterances, found, len(found) / seconds)
    report((found * 3)[:REPORTED], work)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
