-- It has all that is read of an actor's grants.
DROP INDEX grants_by_subject;
CREATE INDEX grants_by_subject ON grants (subject_id, org_id, thing_id, level);

CREATE INDEX members_by_role ON members (org_id, role);
CREATE INDEX connections_by_id ON connections (owner_id, id);
CREATE INDEX connections_by_name ON connections (owner_id, name);
CREATE INDEX agents_by_id ON agents (org_id, id, slug, is_builtin, created_by);
CREATE INDEX skills_by_id ON skills (org_id, id);

-- Without statistics SQLite takes the index that matches most columns, and org_id, which narrows least, counts as one.
-- So an index by member has org_id too.
DROP INDEX api_keys_by_member;
CREATE INDEX api_keys_by_member ON api_keys (member_id, org_id, id);
DROP INDEX notices_by_member;
CREATE INDEX notices_by_member ON notices (member_id, org_id, id);
CREATE INDEX members_ever_by_person ON members (person_id, org_id);

CREATE INDEX notice_deliveries_by_member ON notice_deliveries (member_id);
CREATE INDEX readings_by_reader ON readings (reader);

-- Every page of the console counts the pending approvals, which must not mean reading the decided ones.
CREATE INDEX approvals_in_order ON approvals (org_id, status, id);
CREATE INDEX runs_open_by_org ON runs (org_id, id) WHERE due_at IS NOT NULL;
