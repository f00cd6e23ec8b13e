"""A learner's tools: progress, watch mode, demos, notebook and pytest adapters, and the server's client."""
