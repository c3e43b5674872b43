package hermes

// Transcripts is what in a home holds the text of sessions. One database has them all, and the logs quote prompts.
var Transcripts = []string{"state.db", "state.db-wal", "state.db-shm", "state.db-journal", "sessions", "logs"}
