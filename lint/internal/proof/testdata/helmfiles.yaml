environments and layers:
  helmfile.yaml.gotmpl: |
    bases: [environments.yaml]
    ---
    values:
      - {size: 1, zone: none, extra: {enabled: false}}
    ---
    releases:
      - name: shop
        namespace: {{ .Environment.Name }}
        chart: ./echo
        values:
          - size: {{ .Values.size }}
            zone: {{ .StateValues.zone | quote }}
      - {name: extra, chart: ./echo, condition: extra.enabled}
      - name: debug
        chart: ./echo
        installed: {{ ne .Environment.Name "prod" }}
  environments.yaml: |
    environments:
      test: {}
      prod:
        values: [prod.yaml, later.yaml.gotmpl]
  prod.yaml: "{size: 3, extra: {enabled: true}}"
  later.yaml.gotmpl: "zone: {{ .Environment.Name }}-1"

release templates:
  helmfile.yaml: |
    templates:
      base:
        chart: ./echo
        namespace: "{{ .Release.Name }}-system"
        missingFileHandler: Warn
        values:
          - values/{{ .Release.Name }}.yaml.gotmpl
          - {order: template, kept: true}
      labelled:
        inherit: [{template: base}]
        labels: {tier: web}
        valuesTemplate:
          - tier: "{{ .Release.Labels.tier }}"
            order: valuesTemplate
        setTemplate:
          - {name: own, value: "{{ .Release.Name }}"}
    releases:
      - {name: a, inherit: [{template: labelled}], values: [{order: release}]}
      - {name: b, inherit: [{template: base, except: [values]}]}
      - {name: c, inherit: [{template: base}]}
  values/a.yaml.gotmpl: |
    namespace: {{ .Release.Namespace }}
    fallback: {{ .Values | get "no.such" "default" }}
    file: {{ readFile "note.txt" | trim | quote }}
    nested:
      {{- readFile "part.yaml" | fromYaml | setValueAtPath "x.z" 2 | toYaml | nindent 2 }}
  values/note.txt: hello
  values/part.yaml: "x: {w: 1}"

anchors and assignments:
  helmfile.yaml: |
    templates:
      default: &default
        chart: ./echo
        values: [{from: anchor}]
    releases:
      - <<: *default
        name: a
      - <<: *default
        name: b
        values: [parts/1.*, parts/2.yaml]
        set:
          - {name: comma, value: "x,y"}
          - {name: number, value: 3}
          - {name: list, values: [1, two]}
          - {name: text, file: parts/1.yaml}
        setString:
          - {name: quoted, value: "4"}
  parts/1.yaml: "{one: 1, both: {a: 1}}"
  parts/2.yaml: "{both: {b: 2}}"

nested state files:
  helmfile.yaml: |
    helmfiles:
      - apps/*/helmfile.yaml.gotmpl
      - path: team.yaml.gotmpl
        values: [{team: blue}]
      - path: team.yaml.gotmpl
        values: [{team: red}]
  apps/db/helmfile.yaml.gotmpl: |
    releases:
      - {name: db, namespace: data, chart: ../../echo, values: [values.yaml]}
  apps/db/values.yaml: "near: true"
  team.yaml.gotmpl: |
    values: [{team: nobody, size: 2}]
    ---
    releases:
      - name: {{ .Values.team }}
        chart: ./echo
        values: [{size: {{ .Values.size }} }]

a folder of state files:
  helmfile.d/10-first.yaml: |
    releases: [{name: replaced, chart: ../echo}]
    ---
    releases: [{name: first, chart: ../echo}]
  helmfile.d/20-second.yaml.gotmpl: |
    releases:
    {{- range list "x1" "x2" }}
      - {name: {{ . }}, chart: ../echo, values: [{index: {{ . | trimPrefix "x" }} }]}
    {{- end }}
selectors, conditions and arguments:
  helmfile.yaml: |
    helmfiles:
      - {path: all.yaml.gotmpl, selectors: ["tier=web,name!=old", name=db]}
  all.yaml.gotmpl: |
    environments:
      default:
        mergeStrategy: fallback
        values: [{size: 1, cache: {}}, {size: 2}]
    ---
    namespace: shared
    helmDefaults: {args: [--set=from=args]}
    templates:
      always: {installed: true}
    releases:
      - {name: web, chart: ./echo, labels: {tier: web}, values: [{size: {{ .Values.size }}}], inherit: [{template: always}], installed: false}
      - {name: old, chart: ./echo, labels: {tier: web}}
      - {name: cache, chart: ./echo, labels: {tier: web}, condition: cache.enabled}
      - {name: db, chart: ./echo, namespace: own, values: [file.yaml.gotmpl], valuesTemplate: [{where: "{{`{{ .Release.Namespace }}`}}"}]}
      - {name: bare, chart: ./echo, labels: {tier: web}, values: [file.yaml.gotmpl], valuesTemplate: [{where: "{{`{{ .Release.Namespace }}`}}"}]}
      - {name: other, chart: ./echo}
  file.yaml.gotmpl: |
    file: "{{ .Release.Namespace }}"
