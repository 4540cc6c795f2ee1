metricsPort: 9090
