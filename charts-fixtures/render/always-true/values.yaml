colour: ""
