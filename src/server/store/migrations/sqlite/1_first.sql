-- The large columns come last, so that reading the others never walks through them.
CREATE TABLE submissions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL DEFAULT 'queued',
    round INTEGER NOT NULL DEFAULT 0,
    lone_starts INTEGER NOT NULL DEFAULT 0,
    problem TEXT,
    language TEXT,
    verdict TEXT,
    created_ms INTEGER NOT NULL,
    finished_ms INTEGER,
    callback_url TEXT,
    judge0 TEXT,
    progress TEXT,
    result TEXT,
    job TEXT NOT NULL
);
CREATE INDEX submissions_waiting ON submissions (number) WHERE state <> 'done' AND round = 0;
CREATE INDEX submissions_by_problem ON submissions (problem, number) WHERE problem IS NOT NULL;
CREATE INDEX submissions_by_end ON submissions (finished_ms) WHERE finished_ms IS NOT NULL;

CREATE TABLE problems (
    name TEXT PRIMARY KEY,
    revision TEXT NOT NULL,
    cases INTEGER NOT NULL,
    package BLOB NOT NULL
);
