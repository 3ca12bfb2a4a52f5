-- SQLite can add a column only at the end, and the large columns must stay last. So the table is made anew.
CREATE TABLE new_submissions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL DEFAULT 'queued',
    round INTEGER NOT NULL DEFAULT 0,
    lone_starts INTEGER NOT NULL DEFAULT 0,
    client TEXT,
    turn INTEGER NOT NULL DEFAULT 0,
    problem TEXT,
    language TEXT,
    verdict TEXT,
    created_ms INTEGER NOT NULL,
    finished_ms INTEGER,
    callback_url TEXT,
    dialect TEXT NOT NULL,
    dialect_fields TEXT,
    progress TEXT,
    result TEXT,
    job TEXT NOT NULL
);
INSERT INTO new_submissions (
    number, token, state, round, lone_starts, problem, language, verdict, created_ms, finished_ms, callback_url,
    dialect, dialect_fields, progress, result, job
)
SELECT
    number, token, state, round, lone_starts, problem, language, verdict, created_ms, finished_ms, callback_url,
    CASE WHEN judge0 IS NULL THEN 'v1' ELSE 'judge0' END, judge0, progress, result, job
FROM submissions;

-- The numbers of deleted submissions must not be given out again.
DELETE FROM sqlite_sequence WHERE name = 'new_submissions';
UPDATE sqlite_sequence SET name = 'new_submissions' WHERE name = 'submissions';
DROP TABLE submissions;
ALTER TABLE new_submissions RENAME TO submissions;

CREATE INDEX submissions_waiting ON submissions (number) WHERE state <> 'done' AND round = 0;
CREATE INDEX submissions_by_problem ON submissions (problem, number) WHERE problem IS NOT NULL;
CREATE INDEX submissions_by_end ON submissions (finished_ms) WHERE finished_ms IS NOT NULL;

CREATE TABLE output_parts (
    number INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    round INTEGER NOT NULL,
    part INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (number, round, part)
);
