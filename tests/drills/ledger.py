"""What a household's bowl has sent, to hold against what the platform has."""

import threading
import time
from collections import Counter
from contextlib import contextmanager
from itertools import count

import httpx

from bowlsight.households.history import list_visits
from tests.builders import ENROLLED, Home, at, photo


class Ledger(Home):
    """Each capture has a minute to itself, and so should be one visit of one frame, with its dog's name."""

    def __init__(self, fleet, name):
        super().__init__(fleet, name)
        self.dogs, self.sent, self.refusals, self._minutes = list(self.pets), [], [], count()

    def next_capture(self, minute=None):
        minute = next(self._minutes) if minute is None else minute
        dog = self.dogs[len(self.sent) % len(self.dogs)]
        self.sent.append((at(60 * minute), dog, data := photo(dog, ENROLLED + minute % 2)))
        return 60 * minute, data

    def fill_inbox(self, captures=6):
        for _ in range(captures):
            self.upload(*self.next_capture())

    def post(self, api, frames=1):
        """As a bowl does: again and again, until it is answered."""
        for _ in range(frames):
            seconds, data = self.next_capture()
            address = f"/v1/households/{self.name}/bowls/kitchen/frames?captured_at={at(seconds):%Y%m%dT%H%M%SZ}"
            for _ in range(200):
                try:
                    status = api.post(address, content=data).status_code
                except httpx.TransportError as error:
                    status = error
                if status == 200:
                    break
                self.refusals.append(status)
                time.sleep(0.5)

    @contextmanager
    def load(self, api, pause=0.3):
        def post():
            while not done.wait(pause):
                self.post(api)

        done = threading.Event()
        (bowl := threading.Thread(target=post)).start()
        try:
            yield
        finally:
            done.set()
            bowl.join()

    def audit(self):
        """A capture is lost if its bytes, its visit or its dog's name is."""
        expected, kept = (
            Counter((time, dog) for time, dog, _ in self.sent),
            Counter(self.objects(f"captures/{self.id}/")),
        )
        visits = list_visits(self.fleet.catalog, self.id, 10_000)
        found = Counter((visit.started_at, name) for visit, name in visits)
        files = Counter(data for _, _, data in self.sent)
        return {
            "captures": len(self.sent),
            "lost": max((expected - found).total(), (files - kept).total()),
            "doubled": max(0, sum(visit.frames for visit, _ in visits) - len(self.sent), (kept - files).total()),
            "wrongly named": sum(name is not None and (time, name) not in expected for time, name in found.elements()),
        }
