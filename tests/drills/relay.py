"""Stands between the platform and one of its stores, so that a fault can strike at an exact moment."""

import re
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self._target = self.server_address[1], ("127.0.0.1", port)
        self._open, self._is_down, self._watch = set(), False, None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @contextmanager
    def on(self, request, strike, skip=0, every=False):
        """Call `strike` before a matching request is passed on. Fails unless that happened."""
        lock, seen = threading.Lock(), []

        def watch(data):
            if re.search(request.encode(), data):
                with lock:
                    seen.append(data)
                    due = len(seen) == skip + 1 or every
                if due:
                    strike()

        self._watch = watch
        try:
            yield
        finally:
            self._watch = None
        assert len(seen) > skip, f"the platform never sent {request}"

    def go_down(self, seconds):
        self._is_down = True
        for connection in list(self._open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        threading.Timer(seconds, setattr, [self, "_is_down", False]).start()

    def finish_request(self, client, _address):
        if not self._is_down:
            with socket.create_connection(self._target) as store:
                self._open |= {client, store}
                threading.Thread(target=self._pass_on, args=(store, client), daemon=True).start()
                self._pass_on(client, store, watched=True)
                self._open -= {client, store}

    def _pass_on(self, source, sink, watched=False):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(2**16):
                if watched and (watch := self._watch):
                    watch(data)
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
