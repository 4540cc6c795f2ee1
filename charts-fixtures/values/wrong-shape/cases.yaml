fails:
  - name: a map for a list
    values: |
      hosts:
        shop: shop.internal
    severity: warning
    cures:
      - name: a list
        values: |
          hosts:
            - shop.internal
nearMisses:
  - name: an empty map
    values: "hosts: {}"
