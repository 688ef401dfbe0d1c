-- Format 1 kept the kind of an asker in the prefix of its conversation.
ALTER TABLE interviews ADD asker_kind TEXT NOT NULL DEFAULT 'extension';

UPDATE interviews SET asker_kind = CASE
    WHEN conversation GLOB 'unnamed:*' THEN 'script'
    WHEN conversation GLOB 'named:*' THEN 'named_script'
    WHEN conversation GLOB 'mcp-*' THEN 'mcp'
    WHEN host = 'claude' THEN 'hook'
    ELSE 'extension'
END;

-- Set once the asker has left with the id, to collect the answers later. Format 1 did not record
-- that, so no script's interview is taken for abandoned.
ALTER TABLE interviews ADD detached INTEGER NOT NULL DEFAULT 0;

UPDATE interviews SET detached = 1 WHERE asker_kind IN ('script', 'named_script');

-- What has become of the result: unsent, sent, sent_to_repeat or asked_again.
ALTER TABLE interviews ADD result_use TEXT NOT NULL DEFAULT 'unsent';

-- The folder exactly, where `folder` cannot hold it because it is not UTF-8.
ALTER TABLE interviews ADD folder_bytes BLOB;

-- What the person knows the folder by.
ALTER TABLE interviews ADD project_name TEXT;

-- What the event reports of the interview as it then stood, in JSON.
ALTER TABLE events ADD details TEXT NOT NULL DEFAULT '{}';

-- The id of the question that the event is about.
ALTER TABLE events ADD question TEXT;

CREATE INDEX events_by_question ON events (interview, question, number);

-- Set for the copy in which the person corrects another interview.
ALTER TABLE interviews ADD corrects INTEGER REFERENCES interviews ON DELETE CASCADE;

CREATE INDEX interviews_correcting ON interviews (corrects) WHERE corrects IS NOT NULL;

CREATE INDEX interviews_by_activity ON interviews (active_at);

-- A correction goes to an agent that has read all else, with a later result or as a message.
ALTER TABLE events ADD is_correction INTEGER NOT NULL DEFAULT 0;

CREATE INDEX events_correcting ON events (interview, number) WHERE is_correction;

-- Format 1 could list information that was read as a decision.
DELETE FROM decisions WHERE (interview, position) IN (
    SELECT interview, position FROM entries
    WHERE CASE WHEN json_valid(question) THEN question ->> '$.type' = 'info' END
);

-- A request lives only as long as somebody waits for it, so there is nothing to carry over.
DELETE FROM errands;

ALTER TABLE errands RENAME TO model_requests;
