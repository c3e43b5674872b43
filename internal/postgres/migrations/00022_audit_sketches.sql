-- +goose Up

-- A Bloom filter of what some thousands of sealed audit entries hold, so that a search can pass over them.
CREATE TABLE audit_sketches (
    block bigint PRIMARY KEY, -- a link's last id, divided by 8192
    span  tstzrange NOT NULL,
    terms bit(32000) NOT NULL -- two fit a page
);
ALTER TABLE audit_sketches ALTER terms SET STORAGE PLAIN;
