import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from bowlsight.local.prefect_api import PrefectApi


class BusyPrefect(BaseHTTPRequestHandler):
    """Refuses every other request, as Prefect does while its database is locked."""

    def answer(self):
        self.server.asked.append((self.path, self.rfile.read(int(self.headers.get("content-length", 0)))))
        reply = [] if "logs" in self.path else {"id": "1", "state": {"type": "COMPLETED", "message": "done"}}
        self.send_response(503 if len(self.server.asked) % 2 else 200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = answer


def test_a_busy_prefect_is_asked_again_and_the_flow_starts_once():
    with HTTPServer(("127.0.0.1", 0), BusyPrefect) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        assert PrefectApi(f"http://127.0.0.1:{server.server_port}", "key").run("ingest", {}, print) == "done"
        server.shutdown()
    first, again = (json.loads(body) for path, body in server.asked if "create_flow_run" in path)
    assert first["idempotency_key"] == again["idempotency_key"]
