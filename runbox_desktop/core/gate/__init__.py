"""Whether a run still equals the approved one."""
