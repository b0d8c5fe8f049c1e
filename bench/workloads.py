"""The whole models that the benchmark times. contestants/model.py builds them."""

from dataclasses import dataclass, replace

THREADS = 2
MOST_MEMORY = 1.25  # times the CPU device's peak


@dataclass(frozen=True)
class Workload:
    model: str
    task: str  # forward, generation or training step
    target: float | None = None  # in times faster than the CPU device
    autocast: bool = False  # to BFLOAT16

    @property
    def name(self) -> str:
        return f"{self.model}, {self.task}" + (", bf16 autocast" if self.autocast else "")

    @property
    def title(self) -> str:
        return f"Whole models: {self.name}"


WITH_TARGETS = [
    Workload("GPT-2", "forward", 1.2),
    Workload("GPT-2", "generation", 1),
    Workload("GPT-2", "training step", 1.3),
    Workload("ResNet-18", "forward", 1.1),
    Workload("ResNet-18", "training step", 1),
]
WORKLOADS = [
    *WITH_TARGETS,
    Workload("ViT", "forward"),
    Workload("ViT", "training step"),
    Workload("Llama", "forward"),
    Workload("Llama", "generation"),
    *(replace(workload, target=None, autocast=True) for workload in WITH_TARGETS),
]
