"""A student's kernel on the hub: it listens on no port, and outlives a cell that fills memory.

kernels/python3 imports it with the student's folder off the path, as ipykernel's launcher does.
It also asks for one malloc arena: with more, what `del` frees after a failure stays in pieces.
"""

import os
import resource
import sys
import traceback
from functools import partial
from typing import Any

import zmq
from ipykernel import kernelapp
from ipykernel.iostream import IOPubThread
from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from jupyter_core.paths import jupyter_runtime_dir
from traitlets import Type
from zmq.eventloop.zmqstream import ZMQStream

from honest_eval.classroom.hub import memory
from honest_eval.workspace.hints import say

TOO_MUCH = (
    "On this hub a notebook may use about {:.3g} GB, so the cell was stopped. Your variables are "
    "still there. Look for a loop that never ends, or a table that is too large. To free memory, "
    "run `del` with the name of a large variable, or choose Kernel ▸ Restart Kernel."
)
# Made beforehand, since it runs when there is no memory left.
open_reserve = partial(resource.setrlimit, resource.RLIMIT_DATA, (memory.cap(), memory.cap()))


class Shell(ZMQInteractiveShell):
    """Stops a cell short of the cap, and says why."""

    async def run_cell_async(self, *args: Any, **options: Any) -> Any:
        resource.setrlimit(resource.RLIMIT_DATA, (memory.for_a_cell(), memory.cap()))
        try:
            result = await super().run_cell_async(*args, **options)
        finally:
            open_reserve()
        if isinstance(result.error_in_exec, MemoryError):
            say("This cell needs too much memory.", TOO_MUCH.format(memory.cap() / memory.GB))
        return result

    def showtraceback(self, *args: Any, **options: Any) -> None:
        open_reserve()
        if isinstance(error := sys.exception(), MemoryError):
            traceback.clear_frames(error.__traceback__)  # or IPython keeps a function's variables
        super().showtraceback(*args, **options)


class Kernel(IPythonKernel):
    shell_class = Type(Shell)


class PrivateOutput(IOPubThread):
    """Takes what a forked process prints through the private folder, and not through a port."""

    def _setup_pipe_in(self) -> None:
        self._pipe_uuid = b""  # the folder is the guard
        self.address = f"ipc://{jupyter_runtime_dir()}/output-{os.getpid()}"
        inlet = self.socket.context.socket(zmq.PULL)
        inlet.bind(self.address)
        self._pipe_in = ZMQStream(inlet, self.io_loop)
        self._pipe_in.on_recv(self._handle_pipe_msg)

    def _setup_pipe_out(self) -> tuple[zmq.Context, zmq.Socket]:
        context = zmq.Context()  # the parent's does not survive a fork
        outlet = context.socket(zmq.PUSH)
        outlet.linger = 3_000  # ms
        outlet.connect(self.address)
        return context, outlet


def main() -> None:
    # The debugger's port has no password. Without debugpy, ipykernel ignores requests to debug.
    sys.modules["debugpy"] = None  # type: ignore[assignment]
    kernelapp.IOPubThread = PrivateOutput  # type: ignore[misc]
    kernelapp.launch_new_instance(kernel_class=Kernel)
