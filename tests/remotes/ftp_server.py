"""A real FTP or FTPS server on loopback, whose transfers can hang or break off."""

import threading
from io import BytesIO
from pathlib import Path

from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.filesystems import AbstractedFS
from pyftpdlib.handlers import FTPHandler, TLS_FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from tests.remotes.servers import HOST, PASSWORD, in_background


class FtpServer:
    """Serves a folder to "sdm". A download's `fault` is "hang", "cut" (half, said to be whole) or "grow"."""

    def __init__(self, folder, certificate=None, has_mlsd=True, passive_address=None):
        self.folder, self.fault, self.downloads, outer = folder, None, [], self

        class Files(AbstractedFS):
            def open(self, filename, mode):
                content = Path(filename).read_bytes()
                if outer.fault == "grow":
                    Path(filename).write_bytes(content + b"Z,9\n")
                file = BytesIO(content[: len(content) // 2] if outer.fault == "cut" else content)
                file.name = filename
                return file

        class Handler(TLS_FTPHandler if certificate else FTPHandler):
            authorizer, abstracted_fs, use_sendfile, auth_failed_timeout = DummyAuthorizer(), Files, False, 0
            certfile, masquerade_address = certificate and str(certificate), passive_address
            tls_control_required = tls_data_required = True

            def ftp_RETR(self, file):
                outer.downloads.append(Path(file).name)
                return self.respond("150 Soon.") if outer.fault == "hang" else super().ftp_RETR(file)

            def ftp_MLSD(self, path):
                return super().ftp_MLSD(path) if has_mlsd else self.respond("500 Unknown command.")

        Handler.authorizer.add_user("sdm", PASSWORD, str(folder))
        self._server, self._ended = FTPServer((HOST, 0), Handler, ioloop=IOLoop()), threading.Event()
        self.port = self._server.address[1]
        self.url = f"ftp{'s' if certificate else ''}://{HOST}:{self.port}"
        self._thread = in_background(self._serve)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._ended.set()
        self._thread.join()

    def _serve(self):
        while not self._ended.is_set():
            self._server.ioloop.loop(0.01, blocking=False)
        self._server.close_all()
