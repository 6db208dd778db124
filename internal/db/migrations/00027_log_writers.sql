-- The process that made a route's calls. Once it is gone, those without an outcome are unknown.
ALTER TABLE call_routes ADD COLUMN writer TEXT NOT NULL DEFAULT '';

-- It tells a block from one that another replica has put in its place.
ALTER TABLE call_blocks ADD COLUMN stored_at BIGINT NOT NULL DEFAULT 0;
