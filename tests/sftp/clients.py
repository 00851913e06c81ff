"""OpenSSH's own programs, and asyncssh's client for single requests, each with a key of its own."""

import asyncio
import subprocess

import asyncssh

from tests.programs import require_program


class Sender:
    """Runs in its own folder, and reads none of the developer's SSH configuration or keys."""

    def __init__(self, folder, port, username):
        self.folder, self.port, self.username = folder, port, username
        folder.mkdir()
        self.run(require_program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", "key")
        self.public_key = (folder / "key.pub").read_text()
        self.target = f"{username}@127.0.0.1"

    def trust(self, known_hosts_line):
        (self.folder / "known_hosts").write_text(known_hosts_line + "\n")

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def command(self, program, *arguments):
        options = [
            *(f"Port={self.port}", "IdentityFile=key", "IdentitiesOnly=yes", "IdentityAgent=none", "BatchMode=yes"),
            *("UserKnownHostsFile=known_hosts", "GlobalKnownHostsFile=none", "StrictHostKeyChecking=yes"),
        ]
        return [require_program(program), "-F", "none", *(f"-o{option}" for option in options), *arguments]

    def run(self, *command, script=""):
        return subprocess.run(
            command, input=script, cwd=self.folder, capture_output=True, text=True, errors="replace", timeout=60
        )

    def attempt(self, *lines, username=None):
        target = f"{username or self.username}@127.0.0.1"
        return self.run(*self.command("sftp", "-b", "-", target), script="\n".join(lines) + "\n")

    def sftp(self, *lines):
        """What it printed, without the echo of each command."""
        done = self.attempt(*lines)
        assert done.returncode == 0, done.stderr
        return "\n".join(line for line in done.stdout.splitlines() if not line.startswith("sftp>"))

    def put(self, name, content):
        self.write(name, content)
        self.sftp(f"put {name}")

    def get(self, name):
        self.sftp(f"get {name} fetched")
        return self.read("fetched")

    def start_slowly(self, name):
        """A running `put` at 1 MB a second, in a process group of its own."""
        self.write("script", f"put {name}\n")
        command = self.command("sftp", "-l", "8000", "-b", "script", self.target)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, cwd=self.folder, process_group=0, **quiet)

    def requests(self, work):
        """Calls `await work(sftp, connection)`."""

        async def connected():
            files = {"client_keys": [self.folder / "key"], "known_hosts": str(self.folder / "known_hosts")}
            async with (
                asyncssh.connect(
                    "127.0.0.1", self.port, username=self.username, config=None, agent_path=None, **files
                ) as connection,
                connection.start_sftp_client() as sftp,
            ):
                return await work(sftp, connection)

        return asyncio.run(connected())


class Psftp:
    """PuTTY's client, with the sender's key."""

    def __init__(self, sender, fingerprint):
        self.sender, self.fingerprint = sender, fingerprint
        sender.run(require_program("puttygen"), "key", "-o", "key.ppk")

    def command(self, *lines):
        sender = self.sender
        sender.write("script", "\n".join(lines) + "\n")
        options = ["-batch", "-noagent", "-i", "key.ppk", "-hostkey", self.fingerprint, "-P", str(sender.port)]
        return ["env", f"HOME={sender.folder}", require_program("psftp"), *options, "-b", "script", sender.target]


class Lftp:
    """It speaks SFTP itself, through OpenSSH's `ssh`."""

    def __init__(self, sender, fingerprint):
        self.sender = sender

    def command(self, *lines):
        sender = self.sender
        setup = [
            f"set sftp:connect-program '{' '.join(sender.command('ssh', '-a', '-x'))}'",
            "set cmd:fail-exit yes; set net:max-retries 1",
            f"open -u {sender.username}, sftp://127.0.0.1:{sender.port}",
        ]
        sender.write("script", "\n".join([*setup, *lines]) + "\n")
        return ["env", f"HOME={sender.folder}", require_program("lftp"), "--norc", "-f", "script"]


def arrived_bytes(temporary_folder):
    return sum(draft.stat().st_size for draft in temporary_folder.glob("sftp-*"))
