# goreleaser release --config .ci/goreleaser.yaml --clean [--snapshot]
version: 2
project_name: chartguard

builds:
  - main: ./cmd/chartguard
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

# cmd/chartguard/scripts/install.sh depends on these names. With plugin.yaml, an archive is a Helm plugin too.
archives:
  - name_template: "chartguard_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [plugin.yaml, README*, LICENSE*, docs/*.md]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt

release:
  github: {owner: chartguard, name: chartguard}
