package postgres

// Tests bring migrations of their own.
var (
	Connect = connect
	Migrate = (*DB).migrate
)
