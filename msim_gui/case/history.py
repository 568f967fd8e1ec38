"""Undo and redo over immutable states."""

from collections.abc import Callable
from typing import Generic, TypeVar

State = TypeVar("State")

_MOST_STEPS = 200
_MOST_BYTES = 300_000_000


class History(Generic[State]):
    def __init__(self, held: Callable[[State], dict[int, int]]) -> None:
        """`held` gives the bytes that a state keeps alive, by object: states share most."""
        self._held = held
        self._past: list[tuple[State, str]] = []
        self._future: list[tuple[State, str]] = []
        self._merging: object = None

    @property
    def undo_step(self) -> str | None:
        return self._past[-1][1] if self._past else None

    @property
    def redo_step(self) -> str | None:
        return self._future[-1][1] if self._future else None

    def record(self, before: State, step: str, merge: object = None) -> None:
        """Note the state before a step. Steps in a row with an equal `merge` count as one."""
        self._future.clear()
        if merge is None or merge != self._merging:
            self._past.append((before, step))
            self._forget_oldest()
        self._merging = merge

    def undo(self, present: State) -> State:
        return self._travel(present, self._past, self._future)

    def redo(self, present: State) -> State:
        return self._travel(present, self._future, self._past)

    def clear(self) -> None:
        self._past.clear()
        self._future.clear()
        self._merging = None

    def _travel(
        self, present: State, source: list[tuple[State, str]], target: list[tuple[State, str]]
    ) -> State:
        state, step = source.pop()
        target.append((present, step))
        self._merging = None
        return state

    def _forget_oldest(self) -> None:
        del self._past[:-_MOST_STEPS]
        held = self._held(self._past[-1][0])
        budget = _MOST_BYTES + sum(held.values())
        for index in reversed(range(len(self._past))):
            held = held | self._held(self._past[index][0])
            if sum(held.values()) > budget:
                del self._past[: index + 1]
                return
