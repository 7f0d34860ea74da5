import json

import numpy as np
import soundfile


def write_tone(path, seconds=0.5, hertz=220):
    path.parent.mkdir(parents=True, exist_ok=True)
    times = np.arange(int(16000 * seconds)) / 16000
    soundfile.write(path, 0.3 * np.sin(2 * np.pi * hertz * times), 16000, "PCM_16")


def write_speechocean(root, speakers=6, phones=("HH", "AY1")):
    """A corpus of one tone a speaker. The last speaker is the test set."""
    scores = {}
    for number in range(speakers):
        key, folder = f"u{number}", root / ("test" if number == speakers - 1 else "train")
        write_tone(root / "WAVE" / f"{key}.WAV", hertz=200 + number)
        folder.mkdir(exist_ok=True)
        for name, value in (("wav.scp", f"WAVE/{key}.WAV"), ("utt2spk", f"s{number}")):
            with (folder / name).open("a") as stream:
                stream.write(f"{key}\t{value}\n")
        word = {"text": "HI", "accuracy": 9, "phones": phones, "phones-accuracy": [2, 1.6]}
        ratings = dict.fromkeys(["accuracy", "fluency", "prosodic", "total"], number % 11)
        scores[key] = {"text": "HI", "words": [word], **ratings}
    (root / "resource").mkdir()
    (root / "resource" / "scores.json").write_text(json.dumps(scores))
    return root
