adminPort: 30010
webPort: 30010
