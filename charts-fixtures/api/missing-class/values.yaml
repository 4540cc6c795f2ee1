priority: false
