CREATE TABLE interviews (
    number       INTEGER PRIMARY KEY AUTOINCREMENT,  -- the order of asking
    id           TEXT NOT NULL UNIQUE,
    host         TEXT NOT NULL,
    conversation TEXT NOT NULL,
    folder       TEXT NOT NULL,
    machine      TEXT NOT NULL,
    branch       TEXT,
    fingerprint  TEXT NOT NULL,                      -- equal for a repeated call
    brief        TEXT NOT NULL,                      -- JSON
    note         TEXT NOT NULL DEFAULT '',
    state        TEXT NOT NULL DEFAULT 'open',       -- open, submitted, cancelled, timed_out
    submitted_via TEXT,                              -- JSON
    revision     INTEGER NOT NULL DEFAULT 0,         -- rises with every change
    cursor       INTEGER NOT NULL DEFAULT 0,         -- the last event that the asker has read
    created_at   INTEGER NOT NULL,                   -- milliseconds since the Unix epoch
    active_at    INTEGER NOT NULL
) STRICT;

CREATE INDEX interviews_open ON interviews (number) WHERE state = 'open';
CREATE INDEX interviews_by_asker ON interviews (host, conversation);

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

-- Files that Querent wrote by itself outside the store's folder. They go when the interview does.
CREATE TABLE copies (
    interview INTEGER NOT NULL REFERENCES interviews ON DELETE CASCADE,
    kind      TEXT NOT NULL,                         -- snapshot, recovery
    path      TEXT NOT NULL,
    PRIMARY KEY (interview, kind)
) STRICT;
