"""An author's tools: verification and scaffolding of exercises."""
