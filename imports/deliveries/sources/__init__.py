"""Scheduled sources: SDM fetches a supplier's files from a web address, or from an FTP or SFTP server."""
