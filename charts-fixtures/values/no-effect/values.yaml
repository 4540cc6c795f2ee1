dnsConfig: {}
nodeSelector: {}
