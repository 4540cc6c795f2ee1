domain: example.com
sites: []
