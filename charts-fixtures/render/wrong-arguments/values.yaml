quiet: true
loud: false
