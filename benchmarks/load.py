"""Sends photos to a server, as cheaply as Python can: the sender shares the server's cores."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Load:
    url: str
    key: str
    photos: Sequence[bytes]

    def steady(self, requests: int, senders: int) -> tuple[float, list[float]]:
        """Each sender waits for its answer. Returns the requests a second, and each one's seconds."""

        def send(sender: int) -> list[float]:
            connection = HTTPConnection(urlsplit(self.url).netloc)
            answers = [self._post(connection, n, time.perf_counter()) for n in range(sender, requests, senders)]
            assert {status for status, _ in answers} == {200}, answers
            return [seconds for _, seconds in answers]

        start = time.perf_counter()
        with ThreadPoolExecutor(senders) as threads:
            times = [seconds for own in threads.map(send, range(senders)) for seconds in own]
        return requests / (time.perf_counter() - start), times

    def paced(self, rate: float, seconds: float) -> list[tuple[int, float]]:
        """Nobody waits for an answer. Returns each one's status, and its seconds since it was due."""
        start, answers = time.perf_counter(), []
        with ThreadPoolExecutor(256) as threads:
            for number in range(round(rate * seconds)):
                time.sleep(max(0, (due := start + number / rate) - time.perf_counter()))
                answers.append(threads.submit(self._post, HTTPConnection(urlsplit(self.url).netloc), number, due))
        return [answer.result() for answer in answers]

    def _post(self, connection: HTTPConnection, number: int, since: float) -> tuple[int, float]:
        photo = self.photos[number % len(self.photos)]
        connection.request("POST", urlsplit(self.url).path, photo, {"Authorization": f"Bearer {self.key}"})
        (response := connection.getresponse()).read()
        return response.status, time.perf_counter() - since
