-- +goose Up

-- A Bloom filter of what some thousands of sealed audit entries hold, so that a search can pass over them.
CREATE TABLE audit_sketches (
    block bigint PRIMARY KEY, -- a link's last id, divided by 8192
    span  tstzrange NOT NULL,
    terms bit(32000) NOT NULL -- two fit a page
);
ALTER TABLE audit_sketches ALTER terms SET STORAGE PLAIN;

-- What was sealed without a sketch may hold anything.
INSERT INTO audit_sketches
SELECT last_id / 8192, tstzrange('-infinity', max(newest), '[]'), ~ B''::bit(32000) FROM audit_links WHERE kind = 'entries' GROUP BY 1;
