ALTER TABLE submissions RENAME COLUMN judge0 TO dialect_fields;
ALTER TABLE submissions
    ADD COLUMN dialect TEXT NOT NULL DEFAULT 'v1',
    ADD COLUMN client TEXT,
    ADD COLUMN turn BIGINT NOT NULL DEFAULT 0;
UPDATE submissions SET dialect = 'judge0' WHERE dialect_fields IS NOT NULL;
ALTER TABLE submissions ALTER COLUMN dialect DROP DEFAULT;

CREATE TABLE output_parts (
    number BIGINT NOT NULL REFERENCES submissions ON DELETE CASCADE,
    round BIGINT NOT NULL,
    part BIGINT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (number, round, part)
);
