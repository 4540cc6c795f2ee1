sites: [shop]
