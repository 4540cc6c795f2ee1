site:
  base: /shop
