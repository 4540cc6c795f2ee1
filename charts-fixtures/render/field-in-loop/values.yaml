flags: [--quiet]
