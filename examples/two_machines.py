"""Two homes and two git clones capture overlapping facts, and end with one set.

Run it with `python examples/two_machines.py`. It works in a scratch folder.
"""

import subprocess
import tempfile
from pathlib import Path

from mwe_core import Memory

CAPTURED = {
    "ana": ["The kiln is serviced on Fridays", "Order clay from Porto", "Keep 5 spare shelves"],
    "ben": ["the kiln is serviced on Fridays.", "Order clay from Porto", "Keep 6 spare shelves"],
}


class Machine:
    def __init__(self, scratch: Path, user: str) -> None:
        self.user, self.clone = user, scratch / f"{user}-notes"
        self.memory = Memory.open(scratch / f"{user}-home", user=user, store="sqlite")
        self.memory.add_to_group("team", list(CAPTURED))
        self.clone.mkdir()
        self.git("init", "--initial-branch=main")

    def git(self, *arguments: object) -> None:
        """Any failure, such as a merge conflict, stops the example."""
        who = ["-c", f"user.name={self.user}", "-c", f"user.email={self.user}@example.org"]
        subprocess.run(["git", *who, *arguments], cwd=self.clone, check=True, capture_output=True)

    def sync(self) -> None:
        result = self.memory.sync(self.clone, wiki="team")
        print(f"{self.user} syncs: {result.received} received, {result.sent} sent")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Sync")

    def pull(self, other: Machine) -> None:
        self.git("pull", "--no-rebase", "--no-edit", "--allow-unrelated-histories", other.clone)
        self.sync()

    def facts(self) -> dict[str, str]:
        return {fact.stable_id: fact.text for fact in self.memory.list()}


def main(scratch: Path) -> None:
    ana, ben = machines = [Machine(scratch, user) for user in CAPTURED]
    for machine in machines:
        for text in CAPTURED[machine.user]:
            machine.memory.capture(text, wiki="team")
        machine.sync()
    ana.pull(ben)
    ben.pull(ana)

    for machine in machines:
        result = machine.memory.consolidate()
        print(
            f"{machine.user} merges {len(result.superseded)}, with {len(result.review)} to review"
        )
        machine.sync()
    # They chose apart, and wrote the same bytes.
    assert ana.facts() == ben.facts()
    ana.pull(ben)
    ben.pull(ana)

    assert ana.facts() == ben.facts()
    print(f"Both hold the same {len(ana.facts())} facts:", *ana.facts().values(), sep="\n  ")
    for machine in machines:
        machine.memory.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
