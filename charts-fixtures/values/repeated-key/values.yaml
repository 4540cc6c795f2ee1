theme:
  colour: blue
  font: serif
