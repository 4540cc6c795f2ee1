fails:
  - name: a removed apiVersion
    severity: error
    outcome: refused
    cause: no matches for kind "PodDisruptionBudget" in version "policy/v1beta1"
    cures:
      - name: the one that is served
        edit: [{old: policy/v1beta1, new: policy/v1}]
  - name: a misspelt kind
    edit: [{old: policy/v1beta1, new: policy/v1}, {old: PodDisruptionBudget, new: PodDisruptionBudgets}]
    severity: error
    outcome: refused
    cause: no matches for kind "PodDisruptionBudgets"
nearMisses:
  - name: the old one only as a fallback
    edit:
      - old: policy/v1beta1
        new: '{{ ternary "policy/v1" "policy/v1beta1" (.Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget") }}'
