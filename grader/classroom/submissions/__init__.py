"""Submissions that arrive at the server: recording, rate limits, scheduling and status. It knows no HTTP."""
