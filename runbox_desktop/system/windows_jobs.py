"""A Windows job object, which stands in for a process group."""

import ctypes
import subprocess
import sys

if sys.platform == "win32":
    from ctypes import wintypes

    _SUSPENDED = 0x4
    # Suspended, so that it can start no child before it is in its job.
    CREATION_FLAGS = _SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    _EXTENDED_LIMITS = 9
    _KILL_ON_CLOSE = 0x2000
    _TERMINATE, _SET_QUOTA, _SUSPEND_RESUME = 0x1, 0x100, 0x800

    class _BasicLimits(ctypes.Structure):
        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
        )

    class _Limits(ctypes.Structure):
        _fields_ = (("basic", _BasicLimits), ("io", ctypes.c_uint64 * 6), ("memory", ctypes.c_size_t * 4))

    _kernel, _native = ctypes.WinDLL("kernel32", use_last_error=True), ctypes.WinDLL("ntdll")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE

    def _checked(result: int | None) -> int:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result

    class WindowsJob:
        """Takes in a suspended process, and lets it run."""

        def __init__(self, pid: int) -> None:
            self._handle = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
            try:
                self._adopt(pid)
            except OSError:
                self.close()
                raise

        def close(self) -> None:
            _kernel.TerminateJobObject(self._handle, 1)
            _kernel.CloseHandle(self._handle)

        def _adopt(self, pid: int) -> None:
            limits = _Limits(_BasicLimits(flags=_KILL_ON_CLOSE))
            size = ctypes.sizeof(limits)
            _checked(_kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, ctypes.byref(limits), size))
            process = wintypes.HANDLE(_checked(_kernel.OpenProcess(_TERMINATE | _SET_QUOTA | _SUSPEND_RESUME, 0, pid)))
            try:
                _checked(_kernel.AssignProcessToJobObject(self._handle, process))
                # Popen has closed the handle of the first thread, which ResumeThread would need.
                if status := _native.NtResumeProcess(process):
                    raise ctypes.WinError(_native.RtlNtStatusToDosError(status))
            finally:
                _kernel.CloseHandle(process)
