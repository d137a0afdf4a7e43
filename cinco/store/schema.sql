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
    damaged INTEGER NOT NULL DEFAULT 0,  -- 1 if it is, and 2 if it was deleted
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
-- A store of version 1 lacks the rest, and gains them when it is opened.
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
