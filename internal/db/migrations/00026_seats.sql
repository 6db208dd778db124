-- Both tables stay empty on SQLite, where there is one process.

-- The replica that holds a member's sessions.
CREATE TABLE seats (
    member_id  TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL,
    replica_id TEXT NOT NULL
);

-- What another replica needs to go on with an older host's session. An ended session has no row.
CREATE TABLE host_sessions (
    id      TEXT PRIMARY KEY,
    org_id  TEXT NOT NULL,
    sealed  TEXT NOT NULL,
    seen_at BIGINT NOT NULL
);
