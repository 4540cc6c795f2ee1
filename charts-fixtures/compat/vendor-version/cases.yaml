fails:
  - name: a constraint without a suffix
    severity: note
    cures:
      - name: the suffix
        edit: [{old: '">=1.21"', new: '">=1.21-0"'}]
  - name: the minor version as a number
    edit: [{old: 'semverCompare ">=1.21" .Capabilities.KubeVersion.Version', new: "ge (int .Capabilities.KubeVersion.Minor) 21"}]
    severity: note
nearMisses:
  - name: the plus is cut off first
    edit: [{old: 'semverCompare ">=1.21" .Capabilities.KubeVersion.Version', new: 'ge (.Capabilities.KubeVersion.Minor | trimSuffix "+" | int) 21'}]
