apiVersion: v2
name: chart
version: 1.0.0
dependencies:
  - {name: base, version: 1.0.0, repository: "file://../base"}
