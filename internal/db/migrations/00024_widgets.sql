ALTER TABLE runs ADD COLUMN with_knowledge BOOLEAN NOT NULL DEFAULT FALSE;

CREATE TABLE widgets (
    id               TEXT PRIMARY KEY,
    org_id           TEXT NOT NULL REFERENCES organizations (id),
    agent_id         TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    member_id        TEXT NOT NULL REFERENCES members (id),
    name             TEXT NOT NULL,
    greeting         TEXT NOT NULL,
    color            TEXT NOT NULL,
    origins          TEXT NOT NULL,
    knowledge        BOOLEAN NOT NULL,
    enabled          BOOLEAN NOT NULL,
    visitor_hourly   BIGINT NOT NULL,
    hourly           BIGINT NOT NULL,
    monthly_messages BIGINT NOT NULL,
    -- In billionths of a US dollar, as costs are.
    budget           BIGINT NOT NULL,
    created_at       BIGINT NOT NULL
);
CREATE INDEX widgets_by_org ON widgets (org_id, id);
CREATE INDEX widgets_by_agent ON widgets (agent_id);

-- Whoever has the token with this digest has the conversation.
CREATE TABLE widget_visits (
    digest          TEXT PRIMARY KEY,
    org_id          TEXT NOT NULL,
    widget_id       TEXT NOT NULL REFERENCES widgets (id) ON DELETE CASCADE,
    conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    expires_at      BIGINT NOT NULL
);
CREATE INDEX widget_visits_by_widget ON widget_visits (widget_id);
CREATE INDEX widget_visits_by_conversation ON widget_visits (conversation_id);
CREATE INDEX widget_visits_by_expiry ON widget_visits (expires_at);

-- The last hour's messages, and those whose cost is not in widget_months yet. sender is a keyed digest of an address.
CREATE TABLE widget_messages (
    run_id     TEXT PRIMARY KEY,
    org_id     TEXT NOT NULL,
    widget_id  TEXT NOT NULL REFERENCES widgets (id) ON DELETE CASCADE,
    sender     TEXT NOT NULL,
    month      TEXT NOT NULL,
    is_booked  BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX widget_messages_by_time ON widget_messages (widget_id, created_at);
CREATE INDEX widget_messages_by_sender ON widget_messages (widget_id, sender, created_at);
CREATE INDEX widget_messages_unbooked ON widget_messages (widget_id) WHERE NOT is_booked;

CREATE TABLE widget_months (
    widget_id TEXT NOT NULL REFERENCES widgets (id) ON DELETE CASCADE,
    month     TEXT NOT NULL,
    org_id    TEXT NOT NULL,
    messages  BIGINT NOT NULL,
    unpriced  BIGINT NOT NULL,
    cost      BIGINT NOT NULL,
    PRIMARY KEY (widget_id, month)
);
