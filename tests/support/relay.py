"""A TCP relay on loopback that stands in for a balancer, or for a network that fails."""

import itertools
import socket
import threading
from contextlib import suppress


class Relay:
    """Spreads connections over the ports that answer."""

    def __init__(self, *ports):
        self.cut_off = False
        self.lose_replies = 0  # how many of the next replies never arrive
        self.sent = []  # the pieces of every request that has been passed on
        self._ports = ports
        self._turn = itertools.count()
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=256)
        self._sockets = set()
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.cut()
        _end(self._listener)

    def cut(self):
        self.cut_off = True
        for connection in list(self._sockets):
            _end(connection)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = None if self.cut_off else self._dial()
                if server is None:
                    _end(client)
                    continue
                self._sockets |= {client, server}
                for ends in ((client, server, False), (server, client, True)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _dial(self):
        first = next(self._turn) % len(self._ports)
        for port in self._ports[first:] + self._ports[:first]:
            with suppress(OSError):
                return socket.create_connection(("127.0.0.1", port))
        return None

    def _pump(self, source, target, replying):
        with suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                if replying and self.lose_replies:
                    self.lose_replies -= 1
                    break
                target.sendall(data)
                if not replying:
                    self.sent.append(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)
        self._sockets.discard(source)
        source.close()


def _end(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
