"""What a council can call on: roles, knowledge and skills."""
