maxBytes: 1024
