package postgres

// Tests bring migrations of their own.
var Migrate = (*DB).migrate
