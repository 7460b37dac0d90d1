"""A store on SQLAlchemy Core, less what differs between databases. Not a plugin itself."""
