"""What every API shares: requests, answers, conversations, drafts and event streams."""
