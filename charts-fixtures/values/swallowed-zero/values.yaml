history: null
