colour: blue
font: serif # for all pages
