issuer: ""
