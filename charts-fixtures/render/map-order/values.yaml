sites: {shop: 1}
