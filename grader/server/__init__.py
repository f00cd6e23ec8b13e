"""The class server: parses HTTP requests, calls `grader.classroom`, and renders JSON or HTML."""
