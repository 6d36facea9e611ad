replies:
  - Your order #123 is ready
