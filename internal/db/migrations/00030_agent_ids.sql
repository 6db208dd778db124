-- A slug may pass to another agent. The id stays empty where the agent has been deleted already.
ALTER TABLE conversations ADD COLUMN agent_id TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN agent_id TEXT NOT NULL DEFAULT '';

UPDATE conversations SET agent_id = a.id FROM agents a
WHERE a.org_id = conversations.org_id AND a.slug = conversations.agent AND a.created_at <= conversations.created_at;
UPDATE runs SET agent_id = c.agent_id FROM conversations c WHERE c.id = runs.conversation_id;
