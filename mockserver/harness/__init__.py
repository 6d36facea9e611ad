"""What the test runners share: a mount for each test, and what is said of it when the test ends."""
