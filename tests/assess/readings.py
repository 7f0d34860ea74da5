"""What was said, beside its prompt. Rules are tested on all of a set, and the model on a share."""

SENTENCE = "My sister plays tennis every day"
NOTATION = (
    "doctor lee paid four dollars and fifty cents on may third. twenty nineteen. didn't she",
    "Dr. Lee paid $4.50 on May 3rd, 2019 – didn’t she?",
)
NOTES = "[Anna] Good morning. (smiles at a very old friend) How are you? (exit)"
ITEMS = "1. help\n2. go\n3. stop\n4. yes"

RIGHT = [
    (SENTENCE, SENTENCE),
    ("night time", "night time"),
    ("black cat", "black cat"),
    ("sheep", "sheep"),
    ("Please sit down", "Please sit down"),
    ("Please call me tomorrow", "Please call me tomorrow"),
    NOTATION,
    ("we read about henry the eighth", "We read about Henry VIII"),
    ("we met on june fifth", "We met on June 5"),
    ("it was march fifteenth, twenty twenty four", "It was 03/15/2024"),
    (
        "the you ess and the double you aitch oh need eye tea staff",
        "The US and the WHO need IT staff",
    ),
    ("four minus five plus one", "4 − 5 + 1"),
    ("good morning. how are you", NOTES),
    ("anna. good morning. smiles at a very old friend. how are you", NOTES),
    ("good morning. smiles at a very old friend. how are you", NOTES.removeprefix("[Anna] ")),
    ("help. go. stop. yes", ITEMS),
    ("one help. two go. three stop. four yes", ITEMS),
    ("I reed the paper", "I read the paper"),
    ("I red the paper", "I read the paper"),
    ("I will reed it", "I will read it"),
    ("then eefa ran to the park", "Then Aoife ran to the park"),
    ("then shaow ming ran to the park", "Then Xiaoming ran to the park"),
    ("then burr ran to the park", "Then Brrr ran to the park"),
]
BRITISH_AND_FLUENT = [
    ("DH AH0 | G AE1 R IH0 JH | IH0 Z | OW1 P AH0 N", "The garage is open"),
    ("DH AH0 | G AE1 R AA0 ZH | IH0 Z | OW1 P AH0 N", "The garage is open"),
    ("W IY1 | N IY1 D | DH AH0 | D EY1 D AH0", "We need the data"),
    ("AY1 | L AY1 K | DH AH0 | AE1 P AH0 L", "I like the apple"),
    ("AY1 | L AY1 K | DH IY0 | AE1 P AH0 L", "I like the apple"),
    ("W IY1 | D AA1 N S | IH0 N | DH AH0 | P AA1 K", "We dance in the park"),
]
NEAR_MISSES = [
    ("pen", "pan"),
    ("cup", "cap"),
    ("vest", "west"),
    ("apple", "ample"),
    ("ship", "sheep"),
]
MISCUES = [
    ("my sister plays", SENTENCE, "none none none omitted omitted omitted"),
    ("a, a dog ran park", "A dog ran to the park", "repeated none none none omitted omitted none"),
    ("a horse, a horse", "a horse", "repeated repeated none none"),
    ("then ran to the park", "Then Aoife ran to the park", "none omitted none none none none"),
    ("then ran to the park", "Then Xiaoming ran to the park", "none omitted none none none none"),
    ("then ran to the park", "Then Brrr ran to the park", "none omitted none none none none"),
]
TALK = (
    "Put your bags under the table and sit quietly. Tomorrow we shall visit a museum. Remember to "
    "bring some lunch. Who has finished the homework. Open that window please"
)
CHOICES = ("sheep", "ship", "shop", "the sheep is here", "the ship is here")
