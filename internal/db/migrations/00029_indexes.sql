-- It has all that is read of an actor's grants.
DROP INDEX grants_by_subject;
CREATE INDEX grants_by_subject ON grants (subject_id, org_id, thing_id, level);

CREATE INDEX members_by_role ON members (org_id, role);
CREATE INDEX connections_by_id ON connections (owner_id, id);
CREATE INDEX connections_by_name ON connections (owner_id, name);
CREATE INDEX agents_by_id ON agents (org_id, id, slug, is_builtin, created_by);
CREATE INDEX skills_by_id ON skills (org_id, id);
