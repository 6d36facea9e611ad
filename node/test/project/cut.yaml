rules:
  - reply: Your order
  - reply: Never
