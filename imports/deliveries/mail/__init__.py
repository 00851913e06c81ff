"""Mail in: the attachments in an IMAP mailbox go to their suppliers, or wait for a person."""
