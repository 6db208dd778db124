-- These stay empty on SQLite, which one process serves.
CREATE TABLE replicas (
    id      TEXT PRIMARY KEY,
    address TEXT NOT NULL,
    leaving BOOLEAN NOT NULL,
    seen_at BIGINT NOT NULL
);

CREATE TABLE duties (
    name   TEXT PRIMARY KEY,
    holder TEXT NOT NULL REFERENCES replicas (id) ON DELETE CASCADE
);

-- Ids have no gaps, so a replica can tell that it has missed some.
CREATE TABLE signals (
    id      BIGINT PRIMARY KEY,
    sender  TEXT NOT NULL,
    topic   TEXT NOT NULL,
    payload BLOB NOT NULL
);
