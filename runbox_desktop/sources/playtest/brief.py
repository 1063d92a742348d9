"""The brief: what the developer tells the players, and which console messages are expected."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from runbox_desktop.core.errors import Refusal
from runbox_desktop.sources.playtest.patterns import SearchLimit, UserPattern, checked_pattern
from runbox_desktop.system.user_files import UserFile, WrongField

PASSWORD = "{password}"
"""A persona types this, and the driver puts the password in its place."""
_PATTERN = re.compile(r"/(.+)/([ims]*)", re.DOTALL)
_STATUS = re.compile(r"(?<![\w/.-])[1-5]\d\d(?![\w/-])")
_PATH = re.compile(r"(?:^|[\s(\"'])(?:https?://[^/\s]+)?(/[^\s,;)\"']*[^\s,;)\"'.:])")


def noise_test(entry: str, limit: SearchLimit) -> Callable[[str], bool]:
    """Gives a function that says whether a message is the noise that this entry expects."""
    entry = entry.strip()
    if pattern := _pattern_in(entry):
        return UserPattern(pattern, limit).is_in
    statuses, paths = _STATUS.findall(entry), _PATH.findall(entry)
    if not (statuses or paths):
        return lambda message: bool(entry) and entry in message
    needed = [rf"(?<!\d){each}(?!\d)" for each in statuses] + [rf"{re.escape(each)}(?![\w-])" for each in paths]
    return lambda message: all(re.search(each, message) for each in needed)


def _pattern_in(entry: str) -> str | None:
    """The regular expression of an entry that is written as /pattern/flags."""
    written = _PATTERN.fullmatch(entry)
    if written is None:
        return None
    pattern, flags = written.groups()
    return f"(?{flags}){pattern}" if flags else pattern


def _checked_noise(entry: str) -> str:
    if pattern := _pattern_in(entry.strip()):
        try:
            checked_pattern(pattern)
        except WrongField as wrong:
            raise WrongField(f"Between slashes it is a regular expression. {wrong}") from wrong
    return entry


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


class Account(UserFile, extra="ignore"):
    email: str = ""
    password: Any = ""
    """Of any type, so that no message about a wrong one quotes it."""
    password_env: str = Field("", description="Write the name of a variable.")
    how_to_sign_in: str = ""


class Brief(UserFile, extra="ignore"):
    """All but the noise and the account is only read by a model, so it may have any shape."""

    goals: Any = None
    success_criteria: Any = None
    build_notes: Any = None
    design_intent_notes: Any = None
    known_issues: Any = None
    expected_noise: Annotated[list[Annotated[str, AfterValidator(_checked_noise)]], BeforeValidator(_listed)] = Field(
        [], description='Write a list of texts, such as ["404 /favicon.ico"].'
    )
    test_account: Account = Field(default_factory=Account, description="Write an object with email and password.")

    @classmethod
    def at(cls, path: Path | None) -> "Brief":
        return cls.read(path, "Correct it, or take brief out of runbox.toml.") if path else cls()

    @property
    def password(self) -> str:
        name = self.test_account.password_env
        if name and not os.environ.get(name):
            raise Refusal(f"The brief's password_env is {name}, and that variable is not set. Set it.")
        return os.environ[name] if name else str(self.test_account.password)

    @property
    def for_a_model(self) -> str:
        fields = self.model_dump(exclude={"expected_noise", "test_account"}, exclude_none=True)
        if account := self.test_account.model_dump(include={"email", "how_to_sign_in"}, exclude_defaults=True):
            fields["test_account"] = account | {"password": PASSWORD}
        return json.dumps(fields, ensure_ascii=False) if fields else ""
