tracing: false
