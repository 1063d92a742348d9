"""The file that a ballot's page saves."""

import hashlib
import json
from base64 import b64decode, b64encode
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Literal, Self, cast

from pydantic import AwareDatetime, BaseModel, PlainValidator, StringConstraints, TypeAdapter, model_validator

from runbox_desktop.core.scalars import whole_characters
from runbox_desktop.core.verdicts.verdict import Answer, BallotVerdict, Judged, Verdict

FORMAT = "runbox-ballot"
VERSION = 1
_JUDGED = TypeAdapter(Judged)


def token_of(run: Judged) -> str:
    """The run as text that can't be read at a glance, as the ballot is blind."""
    return b64encode(_JUDGED.dump_json(run, exclude_none=True)).decode()


def _from_token(token: object) -> Judged:
    with suppress(ValueError, TypeError):
        return _JUDGED.validate_json(b64decode(cast(str, token), validate=True))
    raise ValueError("it names no run")


_Token = Annotated[Judged, PlainValidator(_from_token)]


class BallotChoice(BaseModel, defer_build=True):
    a: _Token
    b: _Token
    answer: Answer
    note: str | None = None
    at: AwareDatetime

    @model_validator(mode="after")
    def _is_a_pair(self) -> Self:
        if self.a.identity == self.b.identity or self.a.scenario != self.b.scenario:
            raise ValueError("these are not two runs of one scenario")
        return self


class BallotFile(BaseModel, defer_build=True):
    version: Literal[1]
    by: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
    choices: list[BallotChoice]

    def verdicts(self) -> list[Verdict]:
        """An id comes from the choice itself, so that a ballot that is imported again adds nothing."""
        by = " ".join(self.by.split())
        now, epoch = datetime.now(UTC), datetime(1970, 1, 1, tzinfo=UTC)

        def verdict_of(choice: BallotChoice) -> Verdict:
            note = whole_characters(choice.note or "").strip() or None
            what = json.dumps(
                [by.casefold(), choice.a.identity, choice.b.identity, choice.answer, note, choice.at.timestamp()]
            )
            return BallotVerdict(
                id=f"ballot:{hashlib.sha256(what.encode()).hexdigest()[:32]}",
                # The colleague's clock may be wrong.
                at=min(max(choice.at, epoch), now),
                source="import",
                runs=(choice.a, choice.b),
                answer=choice.answer,
                note=note,
                blind=True,
                by=by,
            )

        return list(map(verdict_of, self.choices))
