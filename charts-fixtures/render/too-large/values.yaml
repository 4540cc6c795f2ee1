parts: [first, second, third]
