settings:
  colour: blue
