colours: []
