-- +goose Up

-- The second half of a sketch holds the callers. Any caller may be in a block that was sealed without them.
ALTER TABLE audit_sketches ALTER terms TYPE bit(64000) USING terms || repeat('1', 32000)::bit(32000), -- one fits a page
    ALTER terms SET STORAGE PLAIN; -- in the same statement, or the rewrite would compress them

-- It cost every check a tenth of its time. A caller's entries are found by its owner's index, and by the sketches.
DROP INDEX audit_entries_caller;
