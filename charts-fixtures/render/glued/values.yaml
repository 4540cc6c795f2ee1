colour: blue
font: ""
