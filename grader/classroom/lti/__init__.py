"""LTI 1.3. Only `client`, `messages` and `registration` import the extra `lti`, so import those three lazily."""
