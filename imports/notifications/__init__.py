"""E-mail: notices to a supplier's owner, messages to suppliers, invitations and new passwords."""
