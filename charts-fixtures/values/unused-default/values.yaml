colour: blue
font: serif
