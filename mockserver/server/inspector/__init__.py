"""The live page at `/_mock/`. The server reads each exchange, and the page only draws what it is given."""
