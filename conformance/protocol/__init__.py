"""The adapter protocol. These types are its definition: the shipped JSON Schemas are generated from them."""
