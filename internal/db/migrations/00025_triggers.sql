CREATE TABLE triggers (
    id         TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL REFERENCES organizations (id),
    agent_id   TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    name       TEXT NOT NULL,
    prompt     TEXT NOT NULL,
    events     TEXT NOT NULL,
    enabled    BOOLEAN NOT NULL,
    off_reason TEXT NOT NULL,
    revision   BIGINT NOT NULL,
    created_by TEXT NOT NULL REFERENCES members (id),
    created_at BIGINT NOT NULL
);
CREATE INDEX triggers_by_org ON triggers (org_id, id);
CREATE INDEX triggers_by_agent ON triggers (agent_id);

-- The queue and the history. The payload is erased when the run, which has it then, is stored.
CREATE TABLE trigger_deliveries (
    id         TEXT NOT NULL,
    org_id     TEXT NOT NULL,
    trigger_id TEXT NOT NULL REFERENCES triggers (id) ON DELETE CASCADE,
    subject    TEXT NOT NULL,
    status     TEXT NOT NULL,
    problem    TEXT NOT NULL,
    payload    TEXT NOT NULL,
    is_partial BOOLEAN NOT NULL,
    repeats    BIGINT NOT NULL,
    run_id     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (trigger_id, id)
);
CREATE INDEX trigger_deliveries_queued ON trigger_deliveries (trigger_id, id) WHERE status = 'queued';

-- Digests of the bodies and delivery ids that a webhook has had. Only those that started nothing expire.
CREATE TABLE trigger_digests (
    trigger_id  TEXT NOT NULL REFERENCES triggers (id) ON DELETE CASCADE,
    digest      TEXT NOT NULL,
    event       TEXT NOT NULL,
    delivery_id TEXT NOT NULL,
    expires_at  BIGINT,
    PRIMARY KEY (trigger_id, digest)
);
CREATE INDEX trigger_digests_expiring ON trigger_digests (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE github_hooks (
    trigger_id    TEXT PRIMARY KEY REFERENCES triggers (id) ON DELETE CASCADE,
    org_id        TEXT NOT NULL,
    connection_id TEXT NOT NULL REFERENCES connections (id) ON DELETE CASCADE,
    api           TEXT NOT NULL,
    repository    TEXT NOT NULL,
    hook_id       BIGINT NOT NULL,
    problem       TEXT NOT NULL
);
CREATE INDEX github_hooks_by_connection ON github_hooks (connection_id);

CREATE TABLE mailboxes (
    trigger_id   TEXT PRIMARY KEY REFERENCES triggers (id) ON DELETE CASCADE,
    org_id       TEXT NOT NULL,
    host         TEXT NOT NULL,
    port         BIGINT NOT NULL,
    security     TEXT NOT NULL,
    username     TEXT NOT NULL,
    folder       TEXT NOT NULL,
    poll_seconds BIGINT NOT NULL,
    credential   TEXT NOT NULL,
    account_key  TEXT NOT NULL,
    uid_validity BIGINT NOT NULL,
    last_uid     BIGINT NOT NULL,
    due_at       BIGINT NOT NULL,
    checked_at   BIGINT,
    failures     BIGINT NOT NULL,
    problem      TEXT NOT NULL
);
CREATE INDEX mailboxes_due ON mailboxes (due_at);

-- A row for each account that is being read.
CREATE TABLE mailbox_locks (
    org_id       TEXT NOT NULL,
    account_key  TEXT NOT NULL,
    claim        TEXT NOT NULL,
    locked_until BIGINT NOT NULL,
    PRIMARY KEY (org_id, account_key)
);
