BEGIN TRANSACTION;
CREATE TABLE assessments (
    reading INTEGER PRIMARY KEY REFERENCES readings ON DELETE CASCADE,
    assessment TEXT NOT NULL
);
INSERT INTO "assessments" VALUES(1,'{"format":1,"id":null,"audio":null,"audio_path":null,"audio_digest":"69df188eb2c76940e0937556845c356f","speaker":null,"date":null,"text":"We see a fine red hen.","text_source":"prompt","choices":null,"duration":1.712,"status":"scored","reasons":[],"scale":[0.0,10.0],"scores":{"accuracy":{"value":9.318,"std":0.638,"low":8.223,"high":10.0},"fluency":{"value":9.416,"std":0.669,"low":8.282,"high":10.0},"prosody":{"value":9.226,"std":0.693,"low":8.009,"high":10.0},"total":{"value":9.029,"std":0.668,"low":7.84,"high":9.995}},"completeness":1.0,"words_correct_per_minute":6.0,"reading":{"seconds":30.0,"words_attempted":3,"words_correct":3,"percent_correct":100.0},"delivery":{"speech_seconds":0.6,"words_per_minute":300.0,"syllables_per_second":5.0,"mean_run":3.0,"pauses_per_minute":0.0,"fillers":0},"pauses":[],"filled_pauses":[],"words":[{"text":"We","offset":0,"start":0.36,"end":0.5,"accuracy":10.0,"stress":10.0,"error":"none","late":false,"heard_text":null,"phones":[{"phone":"W","heard":"W","ipa":"w","heard_ipa":"w","start":0.36,"end":0.44,"accuracy":1.99,"letters":[0,1],"alternatives":[{"phone":"W","ipa":"w","probability":1.0}]},{"phone":"IY","heard":"IY","ipa":"i","heard_ipa":"i","start":0.44,"end":0.5,"accuracy":1.96,"letters":[1,2],"alternatives":[{"phone":"IY","ipa":"i","probability":1.0}]}],"syllables":[{"ipa":"wi","start":0.36,"end":0.5,"stressed":true,"heard_stressed":true}]},{"text":"see","offset":3,"start":0.5,"end":0.76,"accuracy":10.0,"stress":10.0,"error":"none","late":false,"heard_text":null,"phones":[{"phone":"S","heard":"S","ipa":"s","heard_ipa":"s","start":0.5,"end":0.64,"accuracy":1.99,"letters":[0,1],"alternatives":[{"phone":"S","ipa":"s","probability":1.0}]},{"phone":"IY","heard":"IY","ipa":"i","heard_ipa":"i","start":0.64,"end":0.76,"accuracy":1.96,"letters":[1,3],"alternatives":[{"phone":"IY","ipa":"i","probability":1.0}]}],"syllables":[{"ipa":"si","start":0.5,"end":0.76,"stressed":true,"heard_stressed":true}]},{"text":"a","offset":7,"start":0.76,"end":0.96,"accuracy":10.0,"stress":10.0,"error":"none","late":false,"heard_text":null,"phones":[{"phone":"EY","heard":"EY","ipa":"eɪ","heard_ipa":"eɪ","start":0.76,"end":0.96,"accuracy":1.97,"letters":[0,1],"alternatives":[{"phone":"EY","ipa":"eɪ","probability":0.999}]}],"syllables":[{"ipa":"eɪ","start":0.76,"end":0.96,"stressed":true,"heard_stressed":true}]},{"text":"fine","offset":9,"start":null,"end":null,"accuracy":null,"stress":null,"error":"not_reached","late":false,"heard_text":null,"phones":[{"phone":"F","heard":null,"ipa":"f","heard_ipa":null,"start":null,"end":null,"accuracy":null,"letters":[0,1],"alternatives":[]},{"phone":"AY","heard":null,"ipa":"aɪ","heard_ipa":null,"start":null,"end":null,"accuracy":null,"letters":[1,2],"alternatives":[]},{"phone":"N","heard":null,"ipa":"n","heard_ipa":null,"start":null,"end":null,"accuracy":null,"letters":[2,3],"alternatives":[]}],"syllables":[{"ipa":"faɪn","start":null,"end":null,"stressed":true,"heard_stressed":null}]},{"text":"red","offset":14,"start":null,"end":null,"accuracy":null,"stress":null,"error":"not_reached","late":false,"heard_text":null,"phones":[{"phone":"R","heard":null,"ipa":"ɹ","heard_ipa":null,"start":null,"end":null,"accuracy":null,"letters":[0,1],"alternatives":[]},{"phone":"EH","heard":null,"ipa":"ɛ","heard_ipa":null,"start":null,"end":null,"accuracy":null,"letters":[1,2],"alternatives":[]},{"phone":"D","heard":null,"ipa":"d","heard_ipa":null,"start":null,"end":null,"accuracy":null,"letters":[2,3],"alternatives":[]}],"syllables":[{"ipa":"ɹɛd","start":null,"end":null,"stressed":true,"heard_stressed":null}]},{"text":"hen.","offset":18,"start":null,"end":null,"accuracy":null,"stress":null,"error":"not_reached","late":false,"heard_text":null,"phones":[{"phone":"HH","heard":null,"ipa":"h","heard_ipa":null,"start":null,"end":null,"accuracy":null,"letters":[0,1],"alternatives":[]},{"phone":"EH","heard":null,"ipa":"ɛ","heard_ipa":null,"start":null,"end":null,"accuracy":null,"letters":[1,2],"alternatives":[]},{"phone":"N","heard":null,"ipa":"n","heard_ipa":null,"start":null,"end":null,"accuracy":null,"letters":[2,3],"alternatives":[]}],"syllables":[{"ipa":"hɛn","start":null,"end":null,"stressed":true,"heard_stressed":null}]}]}');
CREATE TABLE loose_audio (audio TEXT PRIMARY KEY);
CREATE TABLE marks (
    reading INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    passage TEXT NOT NULL,
    item TEXT NOT NULL,
    value,
    given_by TEXT NOT NULL,
    saved_at TEXT NOT NULL
);
INSERT INTO "marks" VALUES(1,'826b62eac8ee6173c66200bf944e429c','word:3','misread','the teacher','2027-01-02 15:58:56');
INSERT INTO "marks" VALUES(1,'826b62eac8ee6173c66200bf944e429c','word:3','told','the teacher','2027-01-02 15:58:56');
INSERT INTO "marks" VALUES(1,'826b62eac8ee6173c66200bf944e429c','last_word',14,'the teacher','2027-01-02 15:58:56');
INSERT INTO "marks" VALUES(1,'826b62eac8ee6173c66200bf944e429c','word:14','omitted','the teacher','2027-01-02 15:58:56');
INSERT INTO "marks" VALUES(1,'826b62eac8ee6173c66200bf944e429c','word:14',NULL,'the assistant','2027-01-02 15:58:56');
INSERT INTO "marks" VALUES(1,'826b62eac8ee6173c66200bf944e429c','score:total',7.5,'the assistant','2027-01-02 15:58:56');
CREATE TABLE pupils (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE
);
INSERT INTO "pupils" VALUES(1,'Zoë','zoë');
CREATE TABLE readings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    audio TEXT NOT NULL,
    name TEXT NOT NULL,
    pupil INTEGER REFERENCES pupils,
    date TEXT NOT NULL,
    passage TEXT NOT NULL,
    timed REAL,
    tries INTEGER NOT NULL DEFAULT 0,
    summary TEXT
);
INSERT INTO "readings" VALUES(1,'69df188eb2c76940e0937556845c356f','69df188eb2c76940e0937556845c356f.wav','take.wav',1,'2027-01-05','We see a fine red hen.',30.0,0,'{"scores": {"accuracy": {"value": 9.318, "low": 8.223, "high": 10.0}, "fluency": {"value": 9.416, "low": 8.282, "high": 10.0}, "prosody": {"value": 9.226, "low": 8.009, "high": 10.0}, "total": {"value": 7.5}}, "rate": {"value": 8.0, "low": 4.4, "high": 9.5}, "percent_correct": 80.0, "status": "reviewed", "is_heard": false, "doubt": [false, false, 0.668], "reading": {"seconds": 30.0, "words_attempted": 5, "words_correct": 4, "percent_correct": 80.0}, "counts": {"correct": 4, "misread": 0, "omitted": 0, "told": 1, "self_corrected": 0, "late": 0}, "changed_words": 1, "marked_by": ["the assistant", "the teacher"]}');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('rubric','{"aspects":["accuracy","fluency","prosody","total"],"scale":{"low":0.0,"high":10.0}}');
CREATE INDEX marks_of_a_reading ON marks (reading);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('pupils',1);
INSERT INTO "sqlite_sequence" VALUES('readings',1);
COMMIT;
PRAGMA user_version = 1;
