CREATE TABLE channels (
    id             TEXT PRIMARY KEY,
    org_id         TEXT NOT NULL REFERENCES organizations (id),
    agent_id       TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    service        TEXT NOT NULL,
    bot_id         TEXT NOT NULL,
    bot            TEXT NOT NULL,
    workspace_id   TEXT NOT NULL,
    workspace      TEXT NOT NULL,
    audience       TEXT NOT NULL,
    group_id       TEXT NOT NULL,
    public_answers BOOLEAN NOT NULL,
    sponsor_id     TEXT NOT NULL REFERENCES members (id),
    enabled        BOOLEAN NOT NULL,
    -- Counts the changes that need a new connection.
    revision       BIGINT NOT NULL,
    status         TEXT NOT NULL,
    last_error     TEXT NOT NULL,
    last_error_at  BIGINT,
    created_at     BIGINT NOT NULL
);
CREATE INDEX channels_by_org ON channels (org_id, id);
CREATE INDEX channels_by_agent ON channels (agent_id);
-- A service shares a bot's events out among its connections.
CREATE UNIQUE INDEX channels_one_per_bot ON channels (service, workspace_id, bot_id);

-- A chat account is a member's for all of an organization's channels in one workspace.
CREATE TABLE chat_accounts (
    id           TEXT PRIMARY KEY,
    org_id       TEXT NOT NULL REFERENCES organizations (id),
    member_id    TEXT NOT NULL REFERENCES members (id),
    -- The member's stand-in. Whatever ends the keys that act as them ends the link too.
    key_id       TEXT NOT NULL,
    service      TEXT NOT NULL,
    workspace_id TEXT NOT NULL,
    workspace    TEXT NOT NULL,
    user_id      TEXT NOT NULL,
    name         TEXT NOT NULL,
    created_at   BIGINT NOT NULL
);
CREATE UNIQUE INDEX chat_accounts_by_user ON chat_accounts (org_id, service, workspace_id, user_id);
CREATE INDEX chat_accounts_by_member ON chat_accounts (member_id);

CREATE TABLE chat_link_codes (
    member_id  TEXT PRIMARY KEY REFERENCES members (id),
    org_id     TEXT NOT NULL REFERENCES organizations (id),
    key_id     TEXT NOT NULL,
    digest     TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX chat_link_codes_by_digest ON chat_link_codes (digest);

-- Each sender's conversation in a thread. It goes on only under the standing with which it began.
CREATE TABLE channel_conversations (
    channel_id      TEXT NOT NULL REFERENCES channels (id) ON DELETE CASCADE,
    chat            TEXT NOT NULL,
    thread          TEXT NOT NULL,
    sender_id       TEXT NOT NULL,
    org_id          TEXT NOT NULL,
    standing        TEXT NOT NULL,
    conversation_id TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    -- It has been told what the others' runs had said by then.
    heard_at        BIGINT NOT NULL,
    PRIMARY KEY (channel_id, chat, thread, sender_id)
);
CREATE INDEX channel_conversations_by_conversation ON channel_conversations (conversation_id);

-- A message to a bot: queued until it has a run, and open until it has ended_at.
CREATE TABLE channel_messages (
    id              TEXT PRIMARY KEY,
    org_id          TEXT NOT NULL,
    channel_id      TEXT NOT NULL REFERENCES channels (id) ON DELETE CASCADE,
    event_id        TEXT NOT NULL,
    chat            TEXT NOT NULL,
    thread          TEXT NOT NULL,
    reply_to        TEXT NOT NULL,
    is_direct       BOOLEAN NOT NULL,
    sender_id       TEXT NOT NULL,
    -- The name of the member who was linked to the sender when its run began.
    author          TEXT NOT NULL,
    language        TEXT NOT NULL,
    text            TEXT NOT NULL,
    run_id          TEXT NOT NULL,
    conversation_id TEXT REFERENCES conversations (id) ON DELETE CASCADE,
    -- As far as the whole thread saw it.
    answer          TEXT NOT NULL,
    created_at      BIGINT NOT NULL,
    ended_at        BIGINT
);
CREATE UNIQUE INDEX channel_messages_once ON channel_messages (channel_id, event_id);
CREATE INDEX channel_messages_open ON channel_messages (channel_id, id) WHERE ended_at IS NULL;
CREATE INDEX channel_messages_by_thread ON channel_messages (channel_id, chat, thread, ended_at);
CREATE INDEX channel_messages_by_conversation ON channel_messages (conversation_id);
CREATE INDEX channel_messages_by_end ON channel_messages (ended_at);

-- What a bot says about a message, once for each topic. An approval's card is worded when it is sent, so its arguments stay sealed.
CREATE TABLE channel_posts (
    id          TEXT PRIMARY KEY,
    org_id      TEXT NOT NULL,
    channel_id  TEXT NOT NULL,
    message_id  TEXT NOT NULL REFERENCES channel_messages (id) ON DELETE CASCADE,
    topic       TEXT NOT NULL,
    chat        TEXT NOT NULL,
    thread      TEXT NOT NULL,
    reply_to    TEXT NOT NULL,
    language    TEXT NOT NULL,
    body        TEXT NOT NULL,
    approval_id TEXT NOT NULL,
    -- The card has buttons, and is edited once its approval is no longer pending.
    is_asking   BOOLEAN NOT NULL,
    posted_chat TEXT NOT NULL,
    posted_id   TEXT NOT NULL,
    attempts    BIGINT NOT NULL,
    -- NULL once it is sent, or given up.
    due_at      BIGINT
);
CREATE UNIQUE INDEX channel_posts_once ON channel_posts (message_id, topic);
CREATE INDEX channel_posts_due ON channel_posts (channel_id, chat, id) WHERE due_at IS NOT NULL;
CREATE INDEX channel_posts_asking ON channel_posts (channel_id) WHERE is_asking;
CREATE INDEX channel_posts_by_approval ON channel_posts (approval_id);
