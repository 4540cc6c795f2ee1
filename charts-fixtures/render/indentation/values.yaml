colours: {text: black}
