"""Reading of class lists from spreadsheets."""
