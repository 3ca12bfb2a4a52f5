-- Few submissions have any of these, and a table of their own spares the copying of a large one.
CREATE TABLE labels (
    number INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    learner TEXT,
    class TEXT,
    purpose TEXT
);
CREATE INDEX labels_by_learner ON labels (learner, number) WHERE learner IS NOT NULL;
CREATE INDEX labels_by_class ON labels (class, number) WHERE class IS NOT NULL;

CREATE TABLE learners (
    name TEXT PRIMARY KEY,
    key_sha256 TEXT NOT NULL UNIQUE,
    issued_ms INTEGER NOT NULL
);

CREATE TABLE support_files (
    id TEXT PRIMARY KEY,
    stored_ms INTEGER NOT NULL,
    size INTEGER NOT NULL,
    content BLOB NOT NULL
);
