-- +goose Up

-- They only summarised the entries, and the chain never covered them. Searches now read the entries themselves.
DROP TABLE audit_sketches;
