"""The authoring API, course discovery and stub generation."""
