"""Real servers on loopback, which can also refuse, hang and break off. Each is a context manager."""

import asyncio
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import asyncssh

HOST = "127.0.0.1"
PASSWORD = "s3cret-Passw0rd"


def in_background(work, *args):
    thread = threading.Thread(target=work, args=args, daemon=True)
    thread.start()
    return thread


def work_here():
    """Does the remote work that is due, once, in the test's own process."""
    from imports.remotes import running  # the benchmarks use these servers without Django

    for row in [row for rows in running.due_rows() for row in rows]:
        running.run(row.wake_up().argument)


class Line:
    """A relay before any server. `fault` is None, "refuse", or "hang" or "cut" after `cut_after` bytes either way."""

    def __init__(self, target_port):
        self.target_port, self.cut_after, self.port, self.connections = target_port, 0, 0, 0
        self._fault, self._sockets = None, []
        self._listen()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        _close(self._listener, *self._sockets)

    @property
    def fault(self):
        return self._fault

    @fault.setter
    def fault(self, fault):
        if self._fault == "refuse":
            self._listener.close()
            self._listen()
        if fault == "refuse":
            _close(self._listener)
            self._listener = socket.socket()  # keeps the port from others
            self._listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            self._listener.bind((HOST, self.port))
        self._fault = fault

    def _listen(self):
        self._listener = socket.create_server((HOST, self.port))
        self.port = self._listener.getsockname()[1]
        in_background(self._accept, self._listener)

    def _accept(self, listener):
        with suppress(OSError):
            while True:
                client = listener.accept()[0]
                server = socket.create_connection((HOST, self.target_port))
                self.connections += 1
                self._sockets += [client, server]
                in_background(self._relay, client, server)
                in_background(self._relay, server, client)

    def _relay(self, source, target):
        passed = 0
        with suppress(OSError):
            while block := source.recv(65536):
                if self._fault and passed + len(block) > self.cut_after:
                    target.sendall(block[: max(self.cut_after - passed, 0)])
                    if self._fault == "hang":
                        return
                    break
                target.sendall(block)
                passed += len(block)
        _close(source, target)


def _close(*sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()


@dataclass
class Page:
    """`fault` is "hang" (no answer), "drip" (a byte now and then), "cut" (half the body) or "unsized" (no length)."""

    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    fault: str | None = None


class HttpServer(ThreadingHTTPServer):
    """`pages` maps a path to a Page, or to a function of the request that gives one. `requests` records them."""

    def __init__(self, tls=None):
        super().__init__((HOST, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.port, self.pages, self.requests, self.ended = self.server_port, {}, [], threading.Event()
        self.url = f"http{'s' if tls else ''}://{HOST}:{self.port}"
        in_background(self.serve_forever, 0.01)

    def __exit__(self, *error):
        self.ended.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(method=self.command, path=self.path, headers=self.headers, body=body)
        self.server.requests.append(request)
        page = self.server.pages.get(self.path.partition("?")[0], Page(status=404))
        page = page(request) if callable(page) else page
        if page.fault == "hang":
            self.server.ended.wait()
            return
        self.send_response(page.status)
        for name, value in (
            ({} if page.fault == "unsized" else {"Content-Length": len(page.body)}) | page.headers
        ).items():
            self.send_header(name, value)
        self.end_headers()
        while page.fault == "drip" and not self.server.ended.wait(0.02):
            self.wfile.write(b"x")
        if self.command != "HEAD":
            self.wfile.write(page.body[: len(page.body) // 2] if page.fault == "cut" else page.body)

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def log_message(self, *args):
        pass


class SftpServer:
    """Serves a folder to the user "sdm", with PASSWORD or `client_key`. `passwords` records those that it was sent."""

    def __init__(self, folder):
        self.folder, self.passwords, self._connections = folder, [], []
        self.host_keys = [asyncssh.generate_private_key(kind) for kind in ("ssh-ed25519", "ecdsa-sha2-nistp256")]
        self.fingerprint = self.host_keys[0].get_fingerprint()
        self.client_key = asyncssh.generate_private_key("ssh-ed25519")
        self._loop = asyncio.new_event_loop()
        self._thread = in_background(self._loop.run_forever)
        self._listener = asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()
        self.port = self._listener.get_port()
        self.url = f"sftp://{HOST}:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *error):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _close(self):
        self._listener.close()
        for connection in self._connections:
            connection.abort()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _listen(self):
        outer = self

        class Door(asyncssh.SSHServer):
            def connection_made(self, connection):
                outer._connections.append(connection)

            def password_auth_supported(self):
                return True

            def validate_password(self, username, password):
                outer.passwords.append(password)
                return (username, password) == ("sdm", PASSWORD)

        return await asyncssh.listen(
            HOST,
            0,
            server_factory=Door,
            server_host_keys=self.host_keys,
            authorized_client_keys=asyncssh.import_authorized_keys(self.client_key.export_public_key().decode()),
            sftp_factory=lambda channel: asyncssh.SFTPServer(channel, chroot=bytes(self.folder)),
            gss_host=None,
        )
