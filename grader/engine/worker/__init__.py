"""The process that runs student code. It receives inputs, and never expected outputs or verdicts."""
