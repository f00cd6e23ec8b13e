"""The worker's half of fault localization. It runs edits and records values, and judges neither."""
