-- +goose Up
-- A default callback that was saved without a change follows the shipped one again.
-- The sum is that of v0.1.0's text, without a byte order mark, carriage returns and outer white space.
UPDATE policy_state SET default_callback = NULL
WHERE sha256(convert_to(btrim(regexp_replace(replace(default_callback, E'\r', ''), '^[^[:ascii:]]+', ''), E' \t\n'), 'UTF8'))
    = '\x3c61fcb029a0f4d46d3d9cd6551d3f9ab959090ae14b6f46a207d68d032161ea';
