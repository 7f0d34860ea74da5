"""Make the pool of scenes, and encode each once for every network that can learn from it.

A take is a recording or a part of a scene, with its alignment. The scenes are changed voices and
rooms, natives with and without flaws, fillers, words alone, conversations and spliced sounds. Each
training recording is also aligned to a prompt with planted errors.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from sse_py.asr.alignment import Alignment
from sse_py.asr.prompt_graph import Words
from sse_py.asr.tdnn import Tdnn
from sse_py.audio.decode import load_audio
from sse_py.core.files import digest_of, file_digest, seed_of, write_json, write_jsonl
from sse_py.core.frames import Arrays, Frames
from sse_py.corpus.rooms import load_room, room_files
from sse_py.encoders.devices import choose_device
from sse_py.encoders.registry import load_encoder
from sse_py.features.analysis import Hearing, analyse, frames_of
from sse_py.features.phone_features import PhoneFeatures
from sse_py.recipe.engine.shards import run_encoder_shards, run_shards
from sse_py.recipe.engine.step import Job, Row, Step, Worker
from sse_py.recipe.preparation import DOWNLOADS, user_lexicon
from sse_py.recipe.stores import FrameStore, HearingStore, native_passage, save_features
from sse_py.tables.utterance import Utterance, read_rubric, read_utterances
from sse_py.text.prompt import parse_prompt
from sse_py.train import misspoken, scenes
from sse_py.train.hesitations import AlignedSpeech
from sse_py.train.listener.takes import Take, best_rating, has_top_marks
from sse_py.train.listener.voices import MIN_SPEAKERS, pair_up
from sse_py.train.loop import spread
from sse_py.train.perturb import in_a_room
from sse_py.train.planted import plant_errors
from sse_py.train.scenes import MIN_WORDS, Maker, Source, frame_edges

MAKERS: dict[str, tuple[Maker, float]] = {
    "copy": (scenes.copy, 0.65),
    "passage": (scenes.passage, 0.4),
    "hesitant": (scenes.hesitant, 0.3),
    "word_list": (scenes.word_list, 0.3),
    "conversation": (scenes.conversation, 0.65),
    "misread": (misspoken.misread, 0.25),
    "nonsense": (misspoken.nonsense, 0.25),
    "syllables": (misspoken.syllables, 0.25),
}
"""Each with the share of its scenes that get echo, loud noise or a narrow band."""
SPLICED_SHARES = {
    ("misread", "native"): 0.45,
    ("misread", "learners"): 0.15,
    ("nonsense", "native"): 0.2,
    ("syllables", "native"): 0.2,
}
DONOR_PHONES = 500
"""A speaker's recordings are drawn until they have so many phones."""
SCORED_KINDS = ("copy", "turn", "passage", "twin", "planted")
NATIVE_HESITANT_SHARE = 0.12
"""For each learner's recording. Theirs are several times as long."""
MAX_SPEAKERS, RECORDINGS_A_SPEAKER = 400, 20


def _options(job: Job) -> Row:
    rooms = job.config.sources("rooms")
    return {
        **job.sections("augment", "seed"),
        **job.config.listener.model_dump(include={"word_lists", "filler_recordings", "spliced"}),
        "trains_listener": job.config.init_model == "none",
        "lexicon": digest_of(user_lexicon(job).own),
        "rooms": list(map(file_digest, room_files(rooms, job.inputs["corpora"]))),
        "corpora": [[source.name, "custom"] for source in rooms],
    }


def _run(job: Job) -> None:
    takes = list(run_shards(replace(job, part="takes"), _recordings(job)))
    plans = sorted(_plans(job, takes), key=lambda plan: seed_of(plan["key"]))
    write_jsonl(job.folder / "takes.jsonl", [*takes, *run_encoder_shards(job, plans)])
    write_json(job.folder / "lexicon.json", user_lexicon(job).own)


def _recordings(job: Job) -> Iterator[Row]:
    learners = list(read_utterances(job.inputs["data"], ["train", "dev"]))
    main = read_rubric(job.inputs["data"]).main_aspect
    rates_phones = any(word.phone_accuracy for u in learners for word in u.words)
    best = best_rating(learners, main)
    for u in (u for u in learners if u.ratings):
        is_good = u.ratings.get(main, -np.inf) >= best
        well_said = [has_top_marks(word) if rates_phones else is_good for word in u.words]
        yield _row(u, "learners", well_said) | {"words": u.pronunciations}
    for u in read_utterances(job.inputs["native_data"], ["train"]):
        yield _row(u, "native", [True] * len(u.words))


def _row(utterance: Utterance, source: str, well_said: list[bool]) -> Row:
    fields = ("id", "audio", "text", "phones", "perturbation", "weight", "split")
    names = {"key": f"{source}/{utterance.id}", "speaker": f"{source}/{utterance.speaker}"}
    own = {"kind": source, "source": source, "well_said": well_said, "words": None}
    return {name: getattr(utterance, name) for name in fields} | names | own


def _plans(job: Job, takes: Sequence[Row]) -> Iterator[Row]:
    """A perturbed recording is aligned to audio that was not kept, so it is no source."""
    augment, listener, seed = job.config.augment, job.config.listener, job.config.seed
    plain = [take for take in takes if not take["perturbation"] and take["split"] == "train"]
    learners = [take for take in plain if take["source"] == "learners"]
    natives = [t for t in plain if t["source"] == "native" and len(t["well_said"]) >= MIN_WORDS]
    singles = {
        "copy": learners * (augment.copies - (augment.copies > 1)),
        "passage": spread(natives, augment.native_phrases) if augment.native_phrases else [],
    }
    if job.config.init_model == "none":
        count = listener.filler_recordings
        slow = spread(natives, max(round(count * NATIVE_HESITANT_SHARE), 1))
        usable = sorted(
            (t for t in learners + natives if any(t["well_said"])), key=lambda t: seed_of(t["key"])
        )
        singles["hesitant"] = [*spread(learners, count), *slow]
        singles["word_list"] = [*usable, *natives][: listener.word_lists]
    for maker, sources in singles.items():
        yield from (
            {"maker": maker, "key": f"{maker}/{n}", "sources": [s]} for n, s in enumerate(sources)
        )
    by_speaker = defaultdict(list)
    for take in learners + natives:
        by_speaker[take["speaker"]].append(take)
    if job.config.init_model == "none":
        yield from _spliced_plans(list(by_speaker.values()), listener.spliced, seed)
    talkers = [spread(own, RECORDINGS_A_SPEAKER) for own in by_speaker.values() if own[1:]]
    learns_voices = job.config.init_model == "none" and len(talkers) >= MIN_SPEAKERS
    talkers = talkers if learns_voices or augment.copies > 1 else []
    for number, (fold, turns) in enumerate(pair_up(spread(talkers, MAX_SPEAKERS), seed)):
        sources = [{**turn, "fold": fold} for turn in turns]
        yield {"maker": "conversation", "key": f"conversation/{number}", "sources": sources}
    aligned = HearingStore(job.inputs["frames"], job.inputs["ali"])
    for u in (u for u in read_utterances(job.inputs["data"], ["train"]) if u.id in aligned):
        words = plant_errors(u, np.random.default_rng(own := seed_of(seed, u.id))).pronunciations
        yield {"kind": "planted", "key": f"planted/{u.id}", "id": u.id, "seed": own, "words": words}


def _spliced_plans(speakers: Sequence[list[Row]], count: int, seed: int) -> Iterator[Row]:
    """Each speaker has as many as another, however much they said."""
    for (maker, source), share in SPLICED_SHARES.items():
        rng = np.random.default_rng(seed_of(seed, maker, source))
        own = [takes for takes in speakers if takes[0]["source"] == source]
        plans = math.ceil(count * share / misspoken.SCENES_A_PLAN) * bool(own)
        for number, speaker in enumerate(np.resize(rng.permutation(len(own)), plans)):
            takes = [own[speaker][n] for n in rng.permutation(len(own[speaker]))]
            enough = np.searchsorted(np.cumsum([len(t["spans"]) for t in takes]), DONOR_PHONES)
            key = f"{maker}/{source}/{number}"
            yield {"maker": maker, "key": key, "sources": takes[: enough + 1]}


def _shard_worker(job: Job) -> Worker:
    heard, tdnn = (
        HearingStore(job.inputs["frames"], job.inputs["ali"]),
        Tdnn.load(job.inputs["tdnn"]),
    )
    stores = {"learners": heard.frames, "native": FrameStore(job.inputs["native_frames"])}
    device, lexicon = choose_device(job.config.run.device), user_lexicon(job)
    encoders = cache(lambda: [load_encoder(encoder, device) for encoder in heard.frames.encoders])
    rooms = list(map(load_room, room_files(job.config.sources("rooms"), job.inputs["corpora"])))

    def aligned(
        row: Row, frames: Frames, words: Words | None
    ) -> tuple[Row, PhoneFeatures | None] | None:
        """Without `words`, to the prompt as a user would give it."""
        if not words:
            words = parse_prompt(row["text"], lexicon, row["phones"]).pronunciations
            if len(words) != len(row["well_said"]):
                return None
        reading = analyse(Hearing.of(frames, tdnn), words, heard.costs)
        if not len(reading.alignment.spans) or (
            row["kind"] == "cut" and len(reading.alignment.omitted)
        ):
            return None
        features = reading.features if row["kind"] in SCORED_KINDS else None
        return {**row, **reading.alignment.as_row(), "frames": len(frames.prosody)}, features

    def placed(row: Row, frames: Frames, spans: np.ndarray) -> tuple[Row, None] | None:
        """None where the segments have lost a phone."""
        spans[:, 2:] = spans[:, 2:].clip(0, length := len(frames.prosody))
        row = {**row, **Alignment.of(spans).as_row(), "frames": length}
        return (row, None) if (spans[:, 2] < spans[:, 3]).all() else None

    def source_of(row: Row) -> Source:
        take, frames = Take.from_row(row, lexicon, None), stores[row["source"]].load(row["id"])
        return Source(row, take, AlignedSpeech.of(load_audio(row["audio"]), frames, take.alignment))

    def takes_of(plan: Row, arrays: Arrays) -> Iterator[tuple[Row, PhoneFeatures | None] | None]:
        if "maker" not in plan:
            yield plan, analyse(heard.hearing(plan["id"]), plan.pop("words"), heard.costs).features
            return
        (make, share), seed = MAKERS[plan["maker"]], seed_of(job.config.seed, plan["key"])
        rng = np.random.default_rng(seed)
        for count, scene in enumerate(make(list(map(source_of, plan["sources"])), rng)):
            samples = in_a_room(np.concatenate([part.samples for part in scene]), share, rng, rooms)
            whole = frames_of(samples, encoders(), heard.frames.cache.segments)
            edges = (frame_edges(scene) - whole.offset).clip(0, len(whole.prosody))
            for number, part in enumerate(scene):
                row: Row = part.source.row | part.changes | {"scene": plan["key"], "seed": seed}
                row["key"] = key = f"{plan['key']}/{row['kind']}/{count}/{number}"
                if len((frames := whole.at(slice(*edges[number : number + 2]))).prosody):
                    arrays |= {f"frames/{key}": frames.tdnn_input, f"prosody/{key}": frames.prosody}
                    if part.fillers is not None:
                        labels = np.pad(part.fillers, (0, len(frames.prosody)))[whole.offset :]
                        arrays[f"fillers/{key}"] = labels[: len(frames.prosody)]
                    if part.spans is not None:
                        yield placed(row, frames, part.spans - [0, 0, whole.offset, whole.offset])
                        continue
                    words = native_passage(row).pronunciations if "errors" in row else row["words"]
                    yield aligned(row, frames, words)

    def process(shard: int, rows: list[Row]) -> list[Row]:
        if job.part:
            found = (aligned(row, stores[row["source"]].load(row["id"]), None) for row in rows)
            return [row for row, _ in filter(None, found)]
        arrays: Arrays = {}
        takes = [take for plan in rows for take in takes_of(plan, arrays) if take]
        return save_features(job.folder, shard, takes, arrays)

    return process


STEP = Step(
    stage=8,
    arguments=DOWNLOADS,
    inputs=("ali",),
    found=("data", "frames", "tdnn", "native_data", "native_frames"),
    options=_options,
    run=_run,
    shard_worker=_shard_worker,
)
