"""What is said in the recordings, and the workbook that lists them."""

from datetime import date

SENTENCE = "The old farmer walked down to the river."
ANSWER = "Last summer I went to the mountains with my family. We walked all day."
OTHER_PROMPT = "My sister plays tennis every Thursday evening."
CHOICES = "The ship|The sheep"
ROWS = [
    ["id", "audio", "Pupil", "date", "text", "choices"],
    ["prompt", "take.m4a", "Zoë", date(2024, 1, 5), SENTENCE],
    ["none", "answer.mp3", "Zoë", "13 January 2024"],
    ["refusal", "take.m4a", "Ben", None, OTHER_PROMPT],
    ["choices", "word.webm", "Ben", None, None, CHOICES],
    ["silence", "silence.wav", "Ben", None, SENTENCE],
]
