"""Sends a catalogue, a list or the outputs of a project's jobs to another system.

subscribers  note that something has changed
sending      decides, in a remote worker, whether to wait, to have a file written or to send one
writing      the job that writes the next file
receiver     what the other system may have by now
transports   SFTP, S3 and HTTP
"""
