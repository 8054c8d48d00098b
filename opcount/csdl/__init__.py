"""The CSDL front end: from text to a checked, typed tree."""
