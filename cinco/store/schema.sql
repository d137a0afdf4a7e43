-- The store. Every `value`, `header`, `summary` and `entry` is JSON.
CREATE TABLE IF NOT EXISTS owners (
    id INTEGER PRIMARY KEY,
    code TEXT NOT NULL UNIQUE
);
CREATE TABLE IF NOT EXISTS browsers (
    token_hash TEXT PRIMARY KEY,
    owner INTEGER NOT NULL REFERENCES owners
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS owner_values (
    id INTEGER NOT NULL REFERENCES owners,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (id, key)
);
CREATE TABLE IF NOT EXISTS matches (
    id TEXT PRIMARY KEY,
    owner INTEGER NOT NULL REFERENCES owners,
    game TEXT NOT NULL,
    header TEXT NOT NULL,
    summary TEXT NOT NULL,
    revision INTEGER NOT NULL,  -- entries in its journal
    finished INTEGER NOT NULL,
    imported INTEGER NOT NULL,
    damaged INTEGER NOT NULL DEFAULT 0,  -- 1 if it is, and 2 if deleted or called off
    updated REAL NOT NULL  -- seconds since 1970
);
CREATE INDEX IF NOT EXISTS menu ON matches (owner, game, finished, updated);
CREATE TABLE IF NOT EXISTS journal (
    id TEXT NOT NULL REFERENCES matches,
    number INTEGER NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (id, number)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS match_values (
    id TEXT NOT NULL REFERENCES matches,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (id, key)
);
-- The latest messages that changed something, so that one sent again is not applied again.
CREATE TABLE IF NOT EXISTS receipts (
    number INTEGER PRIMARY KEY,
    message TEXT NOT NULL UNIQUE,
    value TEXT NOT NULL
);
-- A store of version 1 lacks the rest.
-- A match between two people has two seats, and any other has none.
CREATE TABLE IF NOT EXISTS seats (
    id TEXT NOT NULL REFERENCES matches,
    seat INTEGER NOT NULL,
    owner INTEGER NOT NULL REFERENCES owners,  -- the same for both, if they share a device
    name TEXT NOT NULL,
    hidden INTEGER NOT NULL DEFAULT 0,  -- 1 if this owner has deleted it
    class INTEGER,  -- that paired them
    PRIMARY KEY (id, seat)
);
CREATE INDEX IF NOT EXISTS seated ON seats (owner);
CREATE TABLE IF NOT EXISTS invitations (
    token TEXT PRIMARY KEY,
    owner INTEGER NOT NULL REFERENCES owners,
    game TEXT NOT NULL,
    setup TEXT NOT NULL,  -- JSON: what is to be played
    match TEXT,  -- once it is taken up
    updated REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS inviting ON invitations (owner, game);
CREATE TABLE IF NOT EXISTS classes (
    id INTEGER PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    owner INTEGER NOT NULL REFERENCES owners,  -- its teacher
    name TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS pupils (
    owner INTEGER PRIMARY KEY REFERENCES owners,
    class INTEGER NOT NULL REFERENCES classes,
    name TEXT NOT NULL,
    joined REAL NOT NULL,
    match TEXT  -- at which the teacher last seated them
);
-- A store of version 2 lacks the rest, and gains them when it is opened.
-- What lets a browser without the access key in: a row for each thing that it was given a pass for.
CREATE TABLE IF NOT EXISTS passes (
    token_hash TEXT NOT NULL,
    reason TEXT NOT NULL,  -- 'invitation', 'match', 'class' or 'pupil'
    subject TEXT NOT NULL,  -- in the same order: its token, its id, its code, or their owner's id
    issued REAL NOT NULL,
    PRIMARY KEY (token_hash, reason, subject)
);
-- Those who have stepped aside at a shared browser, and may take it again.
CREATE TABLE IF NOT EXISTS regulars (
    token_hash TEXT NOT NULL,
    owner INTEGER NOT NULL REFERENCES owners,
    seen REAL NOT NULL,
    PRIMARY KEY (token_hash, owner)
);
-- The code, good for one use, with which a teacher lets a pupil come back on another computer.
CREATE TABLE IF NOT EXISTS return_codes (
    owner INTEGER PRIMARY KEY REFERENCES owners,
    code TEXT NOT NULL UNIQUE,
    issued REAL NOT NULL
);
-- News of a match that an owner has not yet heard.
CREATE TABLE IF NOT EXISTS summons (
    owner INTEGER NOT NULL REFERENCES owners,
    id TEXT NOT NULL REFERENCES matches,
    reason TEXT NOT NULL,  -- 'paired', 'guest', 'rematch' or 'called_off'
    PRIMARY KEY (owner, id)
);
-- A pupil's record in a class. It outlasts their matches and their leaving, and has no name.
CREATE TABLE IF NOT EXISTS standings (
    owner INTEGER NOT NULL REFERENCES owners,
    class INTEGER NOT NULL REFERENCES classes,
    since REAL NOT NULL,  -- when they first joined
    won INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    PRIMARY KEY (owner, class)
);
-- Each person's result in each game of Cinco that they finished here, on a device of their own.
CREATE VIEW IF NOT EXISTS results AS
SELECT matches.id, coalesce(mine.owner, matches.owner) AS owner, updated,
    json_extract(summary, '$.winner') IS coalesce(mine.seat, 0) AS is_win
FROM matches LEFT JOIN seats mine ON mine.id = matches.id
WHERE game = 'cinco' AND finished AND NOT imported AND json_valid(summary) AND NOT EXISTS (
    SELECT 1 FROM seats WHERE id = mine.id AND seat != mine.seat AND owner = mine.owner
);
CREATE TRIGGER IF NOT EXISTS count_result AFTER UPDATE OF finished ON matches
WHEN new.finished AND NOT old.finished BEGIN
    UPDATE standings SET (won, lost) = (
        SELECT won + is_win, lost + (NOT is_win) FROM results
        WHERE id = new.id AND owner = standings.owner
    )
    WHERE (owner, class) IN (SELECT owner, class FROM results JOIN pupils USING (owner) WHERE id = new.id);
END;
-- Pupils from before version 3 start from the matches that are in the file, deleted or not.
INSERT OR IGNORE INTO standings
SELECT pupils.owner, class, joined, coalesce(sum(is_win), 0), coalesce(sum(NOT is_win), 0)
FROM pupils LEFT JOIN results ON results.owner = pupils.owner AND updated >= joined
GROUP BY pupils.owner;
-- Figures worked out from all of an owner's values under a prefix, until one of those changes.
CREATE TABLE IF NOT EXISTS digests (
    id INTEGER NOT NULL REFERENCES owners,
    prefix TEXT NOT NULL,
    stamp TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (id, prefix)
);
CREATE TRIGGER IF NOT EXISTS outdate_on_insert AFTER INSERT ON owner_values BEGIN
    DELETE FROM digests WHERE id = new.id AND prefix = substr(new.key, 1, length(prefix));
END;
CREATE TRIGGER IF NOT EXISTS outdate_on_update AFTER UPDATE ON owner_values BEGIN
    DELETE FROM digests WHERE id IN (old.id, new.id);
END;
