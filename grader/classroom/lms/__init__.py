"""The file names and file formats of each learning management system (LMS)."""
