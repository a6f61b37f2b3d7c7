"""Downloads from public services: checked, cached, and handed on in forms that the readers take."""
