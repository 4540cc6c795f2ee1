hosts: []
