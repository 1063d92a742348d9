"""bridge.json: how to start a game's adapter."""

import os
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, ValidationInfo, model_validator

from runbox_desktop.system.programs import find_program, installed_name
from runbox_desktop.system.user_files import UserFile, WrongField, beside

_Argument = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class Bridge(UserFile):
    command: _Argument = Field(
        min_length=1, description='Write one program, such as "node", and list its arguments in "args".'
    )
    args: list[_Argument] = Field([], description='Write a list of strings, such as ["adapter.js", "--level", "3"].')
    cwd: _Argument = Field(".", description="Name a folder that exists. A relative path starts at this file's folder.")
    reuse_process: bool = Field(False, description="Write true or false, without quotes.")

    @model_validator(mode="after")
    def _find(self, info: ValidationInfo) -> Self:
        """Read from its own file, it gets a whole path for `cwd` and a program that is installed."""
        if info.context is None:
            return self
        program = installed_name(self.command)
        cwd = beside(info.context, self.cwd)
        if not os.path.isdir(cwd):
            raise WrongField(Bridge.model_fields["cwd"].description or "", "cwd")
        if find_program(program, cwd) is None:
            raise WrongField(
                f"That is not a program on PATH, nor the path of an executable file from {cwd}. "
                'Install it or correct the name. No shell is used, so arguments go in "args".',
                "command",
            )
        return self.model_copy(update={"command": program, "cwd": str(cwd)})


def load_bridge(file: Path) -> Bridge:
    return Bridge.read(file, "Name the adapter's bridge.json, written as plain JSON.")
