CREATE TABLE submissions (
    number BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL DEFAULT 'queued',
    round BIGINT NOT NULL DEFAULT 0,
    lone_starts BIGINT NOT NULL DEFAULT 0,
    problem TEXT,
    language TEXT,
    verdict TEXT,
    created_ms BIGINT NOT NULL,
    finished_ms BIGINT,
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
    cases BIGINT NOT NULL,
    package BYTEA NOT NULL
);
