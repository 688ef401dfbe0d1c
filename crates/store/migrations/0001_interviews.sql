CREATE TABLE interviews (
    number       INTEGER PRIMARY KEY AUTOINCREMENT,  -- the order of asking
    id           TEXT NOT NULL UNIQUE,
    host         TEXT NOT NULL,
    conversation TEXT NOT NULL,
    folder       TEXT NOT NULL,
    project      TEXT NOT NULL,                      -- the repository's root, or else the folder
    machine      TEXT NOT NULL,
    branch       TEXT,
    fingerprint  TEXT NOT NULL,                      -- equal for a repeated call, or for one idea
    brief        TEXT NOT NULL,                      -- JSON
    live         TEXT,                               -- JSON
    note         TEXT NOT NULL DEFAULT '',
    state        TEXT NOT NULL DEFAULT 'open',       -- open, submitted, cancelled, timed_out
    resting      INTEGER NOT NULL DEFAULT 0,         -- live, with nothing for the person to do
    submitted_via TEXT,                              -- JSON
    revision     INTEGER NOT NULL DEFAULT 0,         -- rises with every change
    created_at   INTEGER NOT NULL,                   -- milliseconds since the Unix epoch
    active_at    INTEGER NOT NULL
) STRICT;

CREATE INDEX interviews_open ON interviews (resting, active_at) WHERE state = 'open';
CREATE INDEX interviews_by_call ON interviews (fingerprint);

CREATE TABLE entries (
    interview INTEGER NOT NULL REFERENCES interviews ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    question  TEXT NOT NULL,                         -- JSON
    response  TEXT NOT NULL DEFAULT '{}',            -- JSON
    PRIMARY KEY (interview, position)
) STRICT;

CREATE TABLE events (
    number    INTEGER PRIMARY KEY AUTOINCREMENT,
    interview INTEGER NOT NULL REFERENCES interviews ON DELETE CASCADE,
    at        INTEGER NOT NULL,
    event     TEXT NOT NULL                          -- JSON
) STRICT;

CREATE INDEX events_by_interview ON events (interview, number);

-- Who gets an interview's answers: its asker, and any other agent that joined a live one.
CREATE TABLE readers (
    interview    INTEGER NOT NULL REFERENCES interviews ON DELETE CASCADE,
    host         TEXT NOT NULL,
    conversation TEXT NOT NULL,
    cursor       INTEGER NOT NULL,                   -- the last event that it has read
    PRIMARY KEY (interview, host, conversation)
) STRICT;

CREATE INDEX readers_by_asker ON readers (host, conversation);

-- Files that Querent wrote by itself outside the store's folder. They go when the interview does.
CREATE TABLE copies (
    interview INTEGER NOT NULL REFERENCES interviews ON DELETE CASCADE,
    kind      TEXT NOT NULL,                         -- snapshot, recovery
    path      TEXT NOT NULL,
    PRIMARY KEY (interview, kind)
) STRICT;

-- An index of the entries that people have answered and sent.
CREATE TABLE decisions (
    number    INTEGER PRIMARY KEY AUTOINCREMENT,     -- the order of deciding
    interview INTEGER NOT NULL REFERENCES interviews ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    at        INTEGER NOT NULL,
    place     TEXT NOT NULL,                         -- a digest of the project
    gist      TEXT NOT NULL,                         -- a digest of the question
    words     TEXT NOT NULL,                         -- what a search looks in, in lower case
    UNIQUE (interview, position)
) STRICT;

CREATE INDEX decisions_by_place ON decisions (place);
CREATE INDEX decisions_by_gist ON decisions (gist, place);

-- Trigrams find parts of words, and words in scripts that have no spaces.
CREATE VIRTUAL TABLE decision_words USING fts5 (
    place, words, content = 'decisions', content_rowid = 'number',
    tokenize = 'trigram case_sensitive 1'
);

CREATE VIRTUAL TABLE decision_trigrams USING fts5vocab (decision_words, instance);

CREATE TRIGGER decision_made AFTER INSERT ON decisions BEGIN
    INSERT INTO decision_words (rowid, place, words) VALUES (new.number, new.place, new.words);
END;

CREATE TRIGGER decision_gone AFTER DELETE ON decisions BEGIN
    INSERT INTO decision_words (decision_words, rowid, place, words)
    VALUES ('delete', old.number, old.place, old.words);
END;

-- Requests on their way to an agent's own models. A row lives as long as somebody waits for it.
CREATE TABLE errands (
    number    INTEGER PRIMARY KEY AUTOINCREMENT,
    interview INTEGER NOT NULL REFERENCES interviews ON DELETE CASCADE,
    at        INTEGER NOT NULL,
    request   TEXT NOT NULL,                         -- JSON
    taken     INTEGER NOT NULL DEFAULT 0,
    reply     TEXT NOT NULL DEFAULT '',
    done      INTEGER NOT NULL DEFAULT 0,
    failure   TEXT
) STRICT;
