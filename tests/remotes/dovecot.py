"""A real Dovecot on loopback, with a mailbox for any user who knows PASSWORD, and messages to put into it."""

import grp
import imaplib
import os
import pwd
import subprocess
import tempfile
import time
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from pathlib import Path

from tests.e2e.service import free_port, is_listening, wait_for
from tests.programs import require_program
from tests.remotes.certificates import write_certificate
from tests.remotes.servers import HOST, PASSWORD

CHECKER = "mx.nordwerk.example"
CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = {host}
ssl_cert = <{folder}/certificate.pem
ssl_key = <{folder}/certificate.pem
auth_failure_delay = 0
mail_location = maildir:~/mail
mail_fsync = never
first_valid_uid = 1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/homes/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


class Dovecot:
    def __enter__(self):
        program = require_program("dovecot", f"{os.environ['PATH']}:/usr/sbin")
        self._temporary = tempfile.TemporaryDirectory()  # pytest's own folders are closed to other users
        folder, self.port, self.tls_port = Path(self._temporary.name), free_port(), free_port()
        account = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")  # it reads no mail as root
        folder.chmod(0o755)
        (folder / "homes").mkdir()
        os.chown(folder / "homes", account.pw_uid, account.pw_gid)
        self.certificate = write_certificate(folder / "certificate.pem")
        names = {"user": account.pw_name, "group": grp.getgrgid(account.pw_gid).gr_name, "password": PASSWORD}
        places = {"folder": folder, "host": HOST, "port": self.port, "tls_port": self.tls_port}
        (folder / "dovecot.conf").write_text(CONFIGURATION.format(**names, **places))
        self.process = subprocess.Popen([program, "-F", "-c", folder / "dovecot.conf"])
        wait_for(lambda: is_listening(self.port) or self.process.poll() is not None, "Dovecot")
        assert self.process.poll() is None
        return self

    def __exit__(self, *error):
        self.process.terminate()
        self.process.wait()
        self._temporary.cleanup()

    def client(self, user):
        client = imaplib.IMAP4(HOST, self.port)
        client.login(user, PASSWORD)
        return client

    def put(self, user, *messages, folder="INBOX"):
        with self.client(user) as client:
            client.create(folder)
            for message in messages:
                assert client.append(folder, None, time.time(), bytes(message))[0] == "OK"


def letter(sender="sales@volta.example", files=None, to="prices@nordwerk.example", results=None, **headers):
    """Unless `results` says otherwise, the receiving server has confirmed its sender."""
    message = EmailMessage()
    passed = f"{CHECKER}; dmarc=pass header.from={sender.rpartition('@')[2].rstrip('>')}"
    for result in [passed] if results is None else results:
        message["Authentication-Results"] = result
    usual = {"From": sender, "To": to, "Subject": "Prices", "Date": formatdate(), "Message_ID": make_msgid(domain="x")}
    for name, value in (usual | headers).items():
        message[name.replace("_", "-")] = value
    message.set_content("Dear customer,\n\nhere are our new prices.\n")
    for name, content in ({"prices.csv": "sku,price\nA,10\n"} if files is None else files).items():
        kind = ("image", "png") if name.endswith(".png") else ("application", "octet-stream")
        message.add_attachment(content.encode(), *kind, filename=name)
    return message
