database: db
