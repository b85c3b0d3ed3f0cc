"""How a flow and its Ray job talk: a request and a reply in object storage, under the job's id."""

import json
from typing import TypeVar

from pydantic import BaseModel

from bowlsight.errors import BowlsightError
from bowlsight.storage.objects import Storage

JOBS = "jobs/"

Message = TypeVar("Message", bound=BaseModel)


class Mailbox:
    def __init__(self, storage: Storage, job: str) -> None:
        self._storage, self._request, self._reply = storage, f"{JOBS}{job}/request.json", f"{JOBS}{job}/reply.json"

    def ask(self, request: BaseModel) -> None:
        self._storage.put(self._request, request.model_dump_json().encode())

    def request(self, kind: type[Message]) -> Message:
        return kind.model_validate_json(self._storage.get(self._request).data)

    def answer(self, reply: BaseModel | BowlsightError) -> None:
        content = {"refusal": str(reply)} if isinstance(reply, Exception) else {"reply": reply.model_dump(mode="json")}
        self._storage.put(self._reply, json.dumps(content).encode())

    def reply(self, kind: type[Message]) -> Message:
        content = json.loads(self._storage.get(self._reply).data)
        if "refusal" in content:
            raise BowlsightError(content["refusal"])
        return kind.model_validate(content["reply"])
